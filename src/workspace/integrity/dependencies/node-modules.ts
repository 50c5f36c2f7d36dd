import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { foldersAbove } from "../../snapshots/names.ts";
import type { Difference, Installed, Layout } from "./layout.ts";
import { textOf } from "./scan.ts";

const PACKAGE_FOLDER = /^(?:.*\/node_modules\/)?(?:@[^/]+\/)?[^/]+/;
const LAUNCHER = /(^|\/node_modules\/)\.bin\/[^/]+$/;
/** A hidden entry is a tool's cache or an installer's record, unless it holds packages or their launchers. */
const HIDDEN = /(^|\/node_modules\/)\.(?!(bin|pnpm|store|bun)$)[^/]*$|^\.pnpm\/lock\.yaml$/;
/** Node tries a file before a folder of the same name, and these endings in order. */
const ENDINGS = ["", ".js", ".json", ".node", "/package.json", "/index.js", "/index.json"];

interface Manifest {
  name?: string;
  version?: string;
  bin?: string | Record<string, string>;
  directories?: { bin?: string };
  /** In npm's record of what it installed. */
  packages?: Record<string, Manifest>;
}

function readJson(path: string): Manifest {
  try {
    return JSON.parse(textOf(path).replace(/^\ufeff/, "")) ?? {};
  } catch {
    return {};
  }
}

const packageFolderOf = (path: string): string => PACKAGE_FOLDER.exec(path)?.[0] ?? "";
const nameOf = (folder: string): string => folder.replace(/^.*\/node_modules\//, "");
const idOf = ({ name, version }: Manifest, folder: string): string => `${name ?? nameOf(folder)}@${version ?? ""}`;

/** The package that declares this launcher, if it leads to the file that the package names for it. */
function ownerOfLauncher(root: string, path: string, content: string): string | undefined {
  const [file, name] = [join(root, path), basename(path)];
  const target = content.startsWith("->")
    ? content.slice(2)
    : /"\$basedir\/(\.\.\/[^"]*)" +"\$@"/.exec(textOf(file))?.[1];
  if (!target) return undefined;
  const script = resolve(dirname(file), target);
  for (const folder of foldersAbove(script).reverse()) {
    const manifest = readJson(join(folder, "package.json"));
    const { bin = {}, directories } = manifest;
    const bins = typeof bin === "string" ? [[manifest.name, bin]] : Object.entries(bin ?? {});
    const declared =
      bins.find(([key]) => basename(String(key)) === name)?.[1] ?? (directories?.bin && `${directories.bin}/${name}`);
    if (declared && resolve(folder, String(declared)) === script) return idOf(manifest, folder);
  }
  return undefined;
}

/** Whether Node now loads this new file where it used to load another. */
function hidesOldFile(path: string, before: Installed): boolean {
  return ENDINGS.some((ending, index) => {
    const request = path.slice(0, path.length - ending.length);
    return path.endsWith(ending) && ENDINGS.slice(index + 1).some((later) => before.files.has(request + later));
  });
}

/** Whether a new package, which no installer recorded, is found before an old one of its name. */
function hidesOldPackage(root: string, folder: string, before: Installed, record: Manifest): boolean {
  const name = nameOf(folder).replace(/\.js$/, "");
  const isAbove = (above: string): boolean => existsSync(join(above, "node_modules", name, "package.json"));
  const wasThere =
    (folder.includes("/node_modules/") && before.packages.has(name)) || foldersAbove(dirname(root)).some(isAbove);
  if (!wasThere) return false;
  const here = join(root, folder);
  if (!readJson(join(here, "package.json")).version) return true;
  // npm keeps one record for a whole workspace, at its top.
  const top = record.packages
    ? dirname(root)
    : foldersAbove(root).findLast((above) => existsSync(join(above, "node_modules/.package-lock.json")));
  const listed = top && (record.packages ?? readJson(join(top, "node_modules/.package-lock.json")).packages);
  return !!top && !!listed && !listed[relative(top, here)];
}

function isInStore(root: string, path: string): boolean {
  return existsSync(join(root, path)) && /\/node_modules\/\.(pnpm|store|bun)\//.test(realpathSync(join(root, path)));
}

export const nodeModules: Layout = {
  isSkipped: (path) => HIDDEN.test(path),

  packagesIn(root, files) {
    const packages = new Map<string, string>();
    for (const [path, [, content]] of files) {
      const isLink = content.startsWith("->");
      if (LAUNCHER.test(path)) {
        const owner = ownerOfLauncher(root, path, content);
        if (owner) packages.set(path, owner);
      } else if (isLink || path.endsWith("/package.json")) {
        const folder = isLink ? path : dirname(path);
        if (packageFolderOf(path) === folder)
          packages.set(folder, idOf(readJson(join(root, folder, "package.json")), folder));
      }
    }
    return packages;
  },

  patches(root, differences, before, now) {
    const record = readJson(join(root, ".package-lock.json"));
    const untouched = new Set(
      [...now.files]
        .filter(([path, [stamp]]) => stamp && before.files.get(path)?.[0] === stamp)
        .map(([path]) => packageFolderOf(path)),
    );
    /** A version that was only edited in the manifest is no upgrade: npm's record and the other files say so. */
    const isSameVersion = (folder: string, old: string): boolean => {
      const recorded = record.packages?.[`node_modules/${folder}`]?.version;
      return now.packages.get(folder) === old || (untouched.has(folder) && old.endsWith(`@${recorded}`));
    };
    const hiding = new Map<string, boolean>();

    const isPatch = ({ path, status }: Difference): boolean => {
      if (LAUNCHER.test(path)) {
        if (status === "deleted") return false;
        const owner = now.packages.get(path);
        const isLink = now.files.get(path)?.[1].startsWith("->");
        // A script that merely ends as a launcher does may do anything first.
        return !owner || (status === "modified" && !isLink && owner === before.packages.get(path));
      }
      const folder = packageFolderOf(path);
      const old = before.packages.get(folder);
      if (!old) {
        if (status !== "added") return status === "modified";
        if (folder === path && now.packages.has(folder)) return false;
        if (!hiding.has(folder)) hiding.set(folder, hidesOldPackage(root, folder, before, record));
        return !!hiding.get(folder) || hidesOldFile(path, before);
      }
      if (!isSameVersion(folder, old)) return false;
      // pnpm moves a package when a peer of it is upgraded.
      if (folder === path)
        return !isInStore(root, path) && (status === "modified" || !now.files.has(`${folder}/package.json`));
      if (path.startsWith(`${folder}/build/`) && before.files.has(`${folder}/binding.gyp`)) return false;
      return status === "added"
        ? hidesOldFile(path, before)
        : !isInStore(root, folder) || now.files.has(`${folder}/package.json`);
    };
    return differences.filter(isPatch).map(({ path, status }) => {
      const key = LAUNCHER.test(path) ? path : packageFolderOf(path);
      return { path, status, package: before.packages.get(key) ?? now.packages.get(key) ?? null };
    });
  },
};
