// The `vendor` folder of Go, Cargo, Composer or Bundler.
import { dirname, join } from "node:path";
import { foldersAbove } from "../../snapshots/names.ts";
import type { Layout } from "./layout.ts";
import { textOf } from "./scan.ts";

const RECORDS =
  /^(modules\.txt|autoload\.php|composer\/[^/]*\.(php|json)|bin|cache|bundle\/.*\/(cache|extensions|bin))$|\.cargo-checksum\.json$/;

function composerPackages(root: string): { name: string; version: string; dist?: { reference?: string } }[] {
  try {
    return [...JSON.parse(textOf(join(root, "composer/installed.json"))).packages];
  } catch {
    return [];
  }
}

export const vendor: Layout = {
  isSkipped: (path) => RECORDS.test(path),

  packagesIn(root, files) {
    const packages = new Map<string, string>();
    for (const [, name = "", version] of textOf(join(root, "modules.txt")).matchAll(/^# (\S+) (v.*)$/gm)) {
      // A module that is replaced by a folder is the project's own code.
      packages.set(name, / => \.{0,2}\//.test(` ${version}`) ? "" : `${name}@${version}`);
    }
    for (const { name, version, dist } of composerPackages(root)) {
      packages.set(name, `${name}@${/^dev-|-dev$/.test(version) ? dist?.reference : version}`);
    }
    for (const path of files.keys()) {
      if (!/^[^/]+\/Cargo\.toml$/.test(path)) continue;
      packages.set(dirname(path), `${dirname(path)}@${/^version = "(.*)"/m.exec(textOf(join(root, path)))?.[1]}`);
    }
    return packages;
  },

  // `go mod vendor` adds and removes files as imports come and go, so only a changed file counts.
  patches: (_, differences, before, now) =>
    differences.flatMap(({ path, status }) => {
      const folder = foldersAbove(path).findLast((above) => before.packages.has(above)) ?? "";
      const old = before.packages.get(folder);
      return status === "modified" && old !== "" && old === now.packages.get(folder)
        ? [{ path, status, package: old ?? null }]
        : [];
    }),
};
