// Installers write the project's absolute path into a few files. Left so, a copy would run the original's code.
import { isUtf8 } from "node:buffer";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { replaceFile } from "../../os/atomic-write.ts";
import { isEnvironment } from "./dependencies.ts";
import { replacePath, statOf } from "./paths.ts";

const LARGEST_SCRIPT_BYTES = 1024 * 1024;
/** Path files, legacy links, and the import hooks of setuptools, hatch, PDM, meson and scikit-build. */
const EDITABLE_INSTALL = /\.(pth|egg-link)$|editable.*\.py$/;

function children(folder: string): string[] {
  return statOf(folder)?.isDirectory() ? readdirSync(folder).map((name) => join(folder, name)) : [];
}

function filesOfEnvironment(folder: string): string[] {
  const installed = children(join(folder, "lib")).flatMap((python) => children(join(python, "site-packages")));
  return [
    join(folder, "pyvenv.cfg"),
    ...children(join(folder, "bin")),
    ...installed.filter((path) => EDITABLE_INSTALL.test(basename(path))),
    ...installed.filter((path) => path.endsWith(".dist-info")).map((path) => join(path, "direct_url.json")),
  ];
}

/** pnpm's commands are scripts that set NODE_PATH, and its records name the folders that it installed for. */
function filesOfNodeModules(folder: string): string[] {
  const records = children(folder).filter((path) => /^\.(modules\.yaml|pnpm-workspace-state)/.test(basename(path)));
  const packages = children(join(folder, ".pnpm")).map((path) => join(path, "node_modules"));
  return [...records, ...[folder, ...packages].flatMap((path) => children(join(path, ".bin")))];
}

/** The kernel ends an interpreter's path at the first space, so such a script starts through the shell, as pip's do. */
function withRunnableStart(script: string, root: string): string {
  if (!root.includes(" ") || !script.startsWith(`#!${root}/`)) return script;
  return script.replace(/^#!(.*\/python[\d.]*)\n/, (_, python) => `#!/bin/sh\n'''exec' "${python}" "$0" "$@"\n' '''\n`);
}

/** In the dependency folder `folder`, replaces each of the paths `from` with `to`. */
export function relocate(folder: string, from: string[], to: string): void {
  const isNodeModules = basename(folder) === "node_modules";
  const files = isNodeModules ? filesOfNodeModules(folder) : isEnvironment(folder) ? filesOfEnvironment(folder) : [];
  const inUrl = (path: string): string => pathToFileURL(path).pathname;
  for (const file of files) {
    const stat = statOf(file);
    if (!stat?.isFile() || stat.size > LARGEST_SCRIPT_BYTES) continue;
    const bytes = readFileSync(file);
    if (bytes.includes(0) || !isUtf8(bytes)) continue;
    const text = bytes.toString();
    const moved = file.endsWith("direct_url.json")
      ? replacePath(text, from.map(inUrl), inUrl(to))
      : replacePath(text, from, to);
    if (moved !== text) replaceFile(file, withRunnableStart(moved, to), stat.mode);
  }
}
