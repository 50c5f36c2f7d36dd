import { createQueue } from "./queue.ts";

/** Runs one dynamic import at a time. Pi's loader hands a second importer a module that is still half loaded. */
export const loadInTurn = createQueue();

/** Pi takes about a millisecond to load each file, so code that only some sessions run loads when it is first needed. */
export function onFirstUse<T>(load: () => Promise<T>): () => Promise<T> {
  let loading: Promise<T> | undefined;
  return () => {
    loading ??= loadInTurn(load);
    return loading;
  };
}

type AsyncMethods<T> = { [Name in keyof T]: (...args: never[]) => Promise<unknown> };

/** Stands for an object of async methods, and loads it when the first is called. `loaded` holds any others. */
export function lazy<T extends AsyncMethods<Omit<T, keyof Loaded>>, Loaded extends Partial<T> = Record<never, never>>(
  load: () => Promise<T>,
  loaded?: Loaded,
): T {
  const loadTarget = onFirstUse(load);
  const methodNamed =
    (name: PropertyKey) =>
    async (...args: unknown[]): Promise<unknown> => {
      const target = await loadTarget();
      return Reflect.apply(Reflect.get(target, name) as () => unknown, target, args);
    };
  return new Proxy(loaded ?? {}, { get: (known, name) => Reflect.get(known, name) ?? methodNamed(name) }) as T;
}
