/** What changed in a JSON value: `[value]` replaces, `[]` deletes, an object patches by key, and a scalar is itself. */
export type Patch = string | number | boolean | null | [] | [unknown] | { [key: string]: Patch };

type Container = Record<string, unknown>;

const isContainer = (value: unknown): value is Container => typeof value === "object" && value !== null;
const lengthOf = (value: Container): number => (Array.isArray(value) ? value.length : -1);

/** undefined when nothing changed. Parts that the two share by identity are not walked. */
export function diff(before: unknown, after: unknown): Patch | undefined {
  if (before === after) return undefined;
  if (after === undefined) return [];
  if (!isContainer(after)) return after as Patch;
  if (!isContainer(before) || lengthOf(before) !== lengthOf(after)) return [after];
  let changes: Record<string, Patch> | undefined;
  const compare = (key: string): void => {
    const change = diff(before[key], after[key]);
    if (change !== undefined) changes = Object.assign(changes ?? {}, { [key]: change });
  };
  for (const key in after) compare(key);
  for (const key in before) if (!(key in after)) compare(key);
  return changes;
}

/** Leaves `before` as it is. */
export function applyPatch<T>(before: T, patch: Patch | undefined): T {
  if (patch === undefined) return before;
  if (Array.isArray(patch)) return patch[0] as T;
  if (!isContainer(patch)) return patch as T;
  const after = (Array.isArray(before) ? [...before] : { ...before }) as Container;
  for (const key in patch) {
    after[key] = applyPatch(after[key], patch[key]);
    if (after[key] === undefined) delete after[key];
  }
  return after as T;
}
