import { createHash } from "node:crypto";
import { existsSync, lstatSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Difference, Installed, Layout } from "./layout.ts";
import { textOf } from "./scan.ts";

const SITE = /^lib[^/]*\/[^/]+\/site-packages\//;
/** What Python, or pytest in the case of entry points, runs without being asked. */
const START_UP = /^([^/]+\.pth|(site|user)customize(\.py|\/__init__\.py)|[^/]+\.dist-info\/entry_points\.txt)$/;
/** What `venv`, virtualenv and uv put there themselves. */
const INTERPRETER = /^bin\/((python|pypy)[\d.]*t?|𝜋thon)$/u;
const ENVIRONMENT_FILE = /^bin\/(de)?activate|^bin\/pydoc\.bat$|\/_virtualenv\.py$/i;
/** An installer writes these for the place and the Python at hand, so the same version can give other bytes. */
const GENERATED = /^bin\/|\/site-packages\/([^/]+\.pth|__editable__[^/]*|_[^/]*editable[^/]*)$/;

interface Owner {
  id: string;
  /** Several, if other packages ship a file of the same path. */
  hashes: string[];
  /** Whether it was built from a folder, as the project itself is by `pip install .`. */
  isLocal: boolean;
  installedAt: number;
}

const RECORD_ROW = /^"?(.*?)"?,(?:sha256=)?([^,\n]*),\d*\r?$/gm;

const changedAt = (file: string): number => lstatSync(file, { throwIfNoEntry: false })?.ctimeMs ?? 0;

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
    const record = join(root, folder, "RECORD");
    const installedAt = changedAt(record);
    for (const [, listed = "", hash = ""] of textOf(record).matchAll(RECORD_ROW)) {
      const path = join(dirname(folder), listed);
      owners.set(path, { id, hashes: [...(owners.get(path)?.hashes ?? []), hash], isLocal, installedAt });
    }
  }
  return owners;
}

function isAsRecorded(file: string, { hashes }: Owner): boolean {
  return existsSync(file) && hashes.includes(createHash("sha256").update(readFileSync(file)).digest("base64url"));
}

/** Whether a file that a package lists was changed by something other than an installer. */
function isEdited(root: string, { path, status }: Difference, owner: Owner, isNewVersion: boolean): boolean {
  const file = join(root, path);
  // The record is written last, so only what was written after it needs to be read.
  if (isNewVersion)
    return /\.(py|pth)$/.test(path) && changedAt(file) > owner.installedAt && !isAsRecorded(file, owner);
  if (status === "deleted") return owner.hashes.length === 1;
  const mayDiffer = owner.isLocal || owner.hashes.length > 1 || (GENERATED.test(path) && status === "modified");
  if (mayDiffer) return !isAsRecorded(file, owner);
  return status === "modified" || START_UP.test(path.replace(SITE, ""));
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
    const isEggReplaced = [...before.packages].some(([folder, id]) => folder.endsWith(".egg-info") && !ids.has(id));

    const isPatch = (difference: Difference): boolean => {
      const { path, status } = difference;
      if (/-info\/(RECORD|PKG-INFO)$/.test(path) || ENVIRONMENT_FILE.test(path)) return false;
      if (INTERPRETER.test(path)) return status !== "deleted" && !isPython(root, path);
      const owner = owners.get(path);
      if (owner) return isEdited(root, difference, owner, !oldIds.has(owner.id));
      if (status === "deleted" || isHarmlessPathFile(root, path)) return false;
      // An old-style package has no record, so its upgrade may explain a file that nobody owns.
      if (status === "modified") return !isEggReplaced;
      return START_UP.test(path.replace(SITE, "")) || hidesOldModule(path, before);
    };
    return differences
      .filter(isPatch)
      .map(({ path, status }) => ({ path, status, package: owners.get(path)?.id ?? null }));
  },
};
