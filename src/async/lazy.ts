import { createQueue } from "./queue.ts";

/** Runs one dynamic import at a time. Pi's loader hands a second importer a module that is still half loaded. */
export const loadInTurn = createQueue();

type AsyncMethods<T> = { [Name in keyof T]: (...args: never[]) => Promise<unknown> };

/** Stands for an object of async methods, and loads it when the first is called. `loaded` holds any others. */
export function lazy<T extends AsyncMethods<Omit<T, keyof Loaded>>, Loaded extends Partial<T> = Record<never, never>>(
  load: () => Promise<T>,
  loaded?: Loaded,
): T {
  let loading: Promise<T> | undefined;
  const methodNamed =
    (name: PropertyKey) =>
    async (...args: unknown[]): Promise<unknown> => {
      loading ??= loadInTurn(load);
      const target = await loading;
      return Reflect.apply(Reflect.get(target, name) as () => unknown, target, args);
    };
  return new Proxy(loaded ?? {}, { get: (known, name) => Reflect.get(known, name) ?? methodNamed(name) }) as T;
}
