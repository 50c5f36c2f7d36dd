import type { PatchedFile } from "../../../controller/ports/integrity.ts";
import type { FolderFiles } from "./scan.ts";

/** A dependency folder at one time. */
export interface Installed {
  files: FolderFiles;
  /** By a key of the layout's choosing, such as a package's folder, its name and version. */
  packages: Map<string, string>;
}

export interface Difference {
  path: string;
  status: PatchedFile["status"];
}

/** How one kind of installer lays packages out. `root` is the dependency folder, and paths start there. */
export interface Layout {
  /** Caches, and the installer's own records. */
  isSkipped(path: string): boolean;
  packagesIn(root: string, files: FolderFiles): Map<string, string>;
  /** The differences that no install, upgrade or removal explains. */
  patches(root: string, differences: Difference[], before: Installed, now: Installed): PatchedFile[];
}
