import { createRequire } from "node:module";
import { dirname, join } from "node:path";

// Resolved by name, so that it holds for the sources and for the bundles in dist/.
const require = createRequire(import.meta.url);
const manifest = require.resolve("pi-goalctl/package.json");

export const PACKAGE: { name: string; version: string } = { name: "pi-goalctl", version: require(manifest).version };

export function packagePath(...parts: string[]): string {
  return join(dirname(manifest), ...parts);
}
