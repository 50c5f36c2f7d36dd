import { basename, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { PatchedFile } from "../../../controller/ports/integrity.ts";
import type { Place } from "../../../controller/ports/workspace.ts";
import type { Difference, Installed, Layout } from "./layout.ts";
import { nodeModules } from "./node-modules.ts";
import { type FileState, type FolderFiles, scanFolder } from "./scan.ts";
import { vendor } from "./vendor.ts";
import { virtualEnvironment } from "./virtual-environment.ts";

/** By dependency folder, its files and packages, as JSON holds them. */
export type Dependencies = Record<string, { files: [string, FileState][]; packages: [string, string][] }>;

function layoutOf(folder: string): Layout {
  const name = basename(folder);
  return name === "node_modules" ? nodeModules : name === "vendor" ? vendor : virtualEnvironment;
}

function installedIn(dependencies: Dependencies, folder: string): Installed {
  return { files: new Map(dependencies[folder]?.files), packages: new Map(dependencies[folder]?.packages) };
}

function differencesOf(before: FolderFiles, now: FolderFiles): Difference[] {
  const differences: Difference[] = [];
  for (const [path, [, content]] of now) {
    const old = before.get(path);
    if (old?.[1] !== content) differences.push({ path, status: old ? "modified" : "added" });
  }
  for (const path of before.keys()) if (!now.has(path)) differences.push({ path, status: "deleted" });
  return differences;
}

/** `known` is an earlier result, which spares reading the files that have not been written since. */
export async function recordDependencies(
  { cwd, signal }: Place,
  folders: string[],
  known: Dependencies,
): Promise<Dependencies> {
  const dependencies: Dependencies = {};
  for (const folder of folders) {
    const [root, layout] = [join(cwd, folder), layoutOf(folder)];
    const files = await scanFolder({ cwd: root, signal }, layout.isSkipped, installedIn(known, folder).files, false);
    dependencies[folder] = { files: [...files], packages: [...layout.packagesIn(root, files)] };
    await setImmediate();
  }
  return dependencies;
}

export async function findPatches(
  { cwd, signal }: Place,
  folders: string[],
  recorded: Dependencies,
): Promise<PatchedFile[]> {
  const patches: PatchedFile[][] = [];
  for (const folder of new Set([...Object.keys(recorded), ...folders])) {
    const [root, layout, before] = [join(cwd, folder), layoutOf(folder), installedIn(recorded, folder)];
    const files = await scanFolder({ cwd: root, signal }, layout.isSkipped, before.files, true);
    const differences = differencesOf(before.files, files);
    if (differences.length === 0) continue;
    const found = layout.patches(root, differences, before, { files, packages: layout.packagesIn(root, files) });
    patches.push(found.map((patch) => ({ ...patch, path: join(folder, patch.path) })));
  }
  return patches.flat().sort((a, b) => (a.path < b.path ? -1 : 1));
}
