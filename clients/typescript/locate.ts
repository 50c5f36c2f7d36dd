// Finding the package on disk. A client that is bundled into an editor extension is not inside it.
import { readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, dirname, join } from "node:path";

const NAME = "pi-goalctl";

function orNothing<T>(find: () => T): T | undefined {
  try {
    return find();
  } catch {
    return undefined;
  }
}

/** The package that this code is in, or that is installed beside its bundle. */
export const ownPackage: string | undefined = orNothing(() =>
  // A CommonJS bundle has no import.meta.url.
  dirname(createRequire(import.meta.url ?? __filename).resolve(`${NAME}/package.json`)),
);

/** The package that holds `file` one folder down, as it does bin/goalctl.js and src/extension.ts. */
export function packageOf(file: string): string | undefined {
  return orNothing(() => {
    const folder = dirname(dirname(realpathSync(file)));
    return JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).name === NAME ? folder : undefined;
  });
}

/** The client's own package, or else that of a goalctl on the PATH. */
export function findPackage(env: NodeJS.ProcessEnv = process.env): string | undefined {
  const folders = env.PATH?.split(delimiter).filter(Boolean) ?? [];
  return ownPackage ?? folders.map((folder) => packageOf(join(folder, "goalctl"))).find(Boolean);
}
