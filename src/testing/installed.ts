import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

export interface InstalledPi {
  version: string;
  /** This Node, and Pi's script. */
  command: string[];
}

const LINES = ["@earendil-works/pi-coding-agent", "@mariozechner/pi-coding-agent"];

function nodeIsAtLeast(range: string): boolean {
  const minimum = /[\d.]+/.exec(range)?.[0] ?? "0";
  return process.versions.node.localeCompare(minimum, "en", { numeric: true }) >= 0;
}

/** The lines of Pi that are installed in or above the current folder and run on this Node, the current line first. */
export function installedPis(): InstalledPi[] {
  const folders = createRequire(join(process.cwd(), "index.js")).resolve.paths("pi") ?? [];
  return LINES.flatMap((name) => {
    const folder = folders.map((modules) => join(modules, name)).find((candidate) => existsSync(candidate));
    if (!folder) return [];
    const { version, bin, engines } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    return nodeIsAtLeast(engines?.node ?? "") ? [{ version, command: [process.execPath, join(folder, bin.pi)] }] : [];
  });
}
