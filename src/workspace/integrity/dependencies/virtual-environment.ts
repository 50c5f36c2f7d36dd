import { createHash } from "node:crypto";
import { readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Difference, Installed, Layout } from "./layout.ts";
import { textOf } from "./scan.ts";

const SITE = /^lib[^/]*\/[^/]+\/site-packages\//;
const START_UP = /^([^/]+\.pth|(site|user)customize(\.py|\/__init__\.py))$/;
/** What `venv`, virtualenv and uv put there themselves. */
const INTERPRETER = /^bin\/((python|pypy)[\d.]*t?|𝜋thon)$/u;
const ENVIRONMENT_FILE = /^bin\/(de)?activate|^bin\/pydoc\.bat$|\/_virtualenv\.py$/i;
/** An installer writes these for the place and the Python at hand, so the same version can give other bytes. */
const GENERATED = /^bin\/|\/site-packages\/([^/]+\.pth|__editable__[^/]*|_[^/]*editable[^/]*)$/;

interface Owner {
  id: string;
  hash: string;
  /** Whether it was built from a folder, as the project itself is by `pip install .`. */
  isLocal: boolean;
}

const idOf = (metadataFolder: string): string =>
  basename(metadataFolder)
    .replace(/\.(dist|egg)-info$/, "")
    .replace("-", "@")
    .toLowerCase();

/** By path, the package whose record lists it. */
function ownersIn(root: string, { packages }: Installed): Map<string, Owner> {
  const owners = new Map<string, Owner>();
  for (const [folder, id] of packages) {
    const isLocal = textOf(join(root, folder, "direct_url.json")).includes('"dir_info"');
    for (const [, path = "", hash = ""] of textOf(join(root, folder, "RECORD")).matchAll(
      /^"?(.*?)"?,(?:sha256=)?([^,\n]*),\d*\r?$/gm,
    )) {
      owners.set(join(dirname(folder), path), { id, hash, isLocal });
    }
  }
  return owners;
}

function isAsRecorded(file: string, { hash }: Owner): boolean {
  return createHash("sha256").update(readFileSync(file)).digest("base64url") === hash;
}

/** Whether Python now imports this new file where it used to import another. */
function hidesOldModule(path: string, before: Installed): boolean {
  const module = /^(.*?)(\/__init__\.py|(\.[^/]*)?\.so)$/.exec(path)?.[1];
  return module !== undefined && before.files.has(`${module}.py`);
}

function isPython(root: string, path: string): boolean {
  try {
    const real = realpathSync(join(root, path));
    return /^(python|pypy)/i.test(basename(real)) && readFileSync(real).toString("latin1", 0, 2) !== "#!";
  } catch {
    return false;
  }
}

/** Lines that start with `import` are run at start-up. The others only add to the path. */
function isHarmlessPathFile(root: string, path: string): boolean {
  const text = textOf(join(root, path));
  if (basename(path) === "_virtualenv.pth") return text.trim() === "import _virtualenv";
  return basename(path) === "easy-install.pth" && !/^import/m.test(text);
}

export const virtualEnvironment: Layout = {
  isSkipped: (path) =>
    !/^(bin|lib(64)?)(\/|$)/.test(path) || /\.(dist|egg)-info\/(?!(RECORD|PKG-INFO|entry_points\.txt)$)/.test(path),

  packagesIn(_, files) {
    const records = [...files.keys()].filter((path) => /site-packages\/[^/]+-info\/(RECORD|PKG-INFO)$/.test(path));
    return new Map(records.map((path) => [dirname(path), idOf(dirname(path))]));
  },

  patches(root, differences, before, now) {
    const owners = ownersIn(root, now);
    const oldIds = new Set(before.packages.values());
    const ids = new Set(now.packages.values());
    const isReplaced = (suffix: string): boolean =>
      [...before.packages].some(([folder, id]) => folder.endsWith(suffix) && !ids.has(id));
    const isAnyReplaced = isReplaced("-info");
    const isEggReplaced = isReplaced(".egg-info");

    const isPatch = ({ path, status }: Difference): boolean => {
      if (/-info\/(RECORD|PKG-INFO)$/.test(path) || ENVIRONMENT_FILE.test(path)) return false;
      if (INTERPRETER.test(path)) return status !== "deleted" && !isPython(root, path);
      const owner = owners.get(path);
      if (status === "deleted") return !!owner && oldIds.has(owner.id);
      if (owner) {
        // Even a new package is patched if its file is not the one that was installed.
        if (!oldIds.has(owner.id))
          return !!owner.hash && !path.startsWith("bin/") && !isAsRecorded(join(root, path), owner);
        if (owner.isLocal || (GENERATED.test(path) && status === "modified"))
          return !isAsRecorded(join(root, path), owner);
        if (status === "modified") return !(isAnyReplaced && isAsRecorded(join(root, path), owner));
      }
      if (isHarmlessPathFile(root, path)) return false;
      // An old-style package has no record, so its upgrade may explain a file that nobody owns.
      if (status === "modified") return !isEggReplaced;
      return START_UP.test(path.replace(SITE, "")) || hidesOldModule(path, before);
    };
    return differences
      .filter(isPatch)
      .map(({ path, status }) => ({ path, status, package: owners.get(path)?.id ?? null }));
  },
};
