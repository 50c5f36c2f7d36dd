// What a survey keeps in the goal's private folder.
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { SnapshotPlace } from "../../controller/ports/snapshots.ts";
import { replaceFile } from "../../os/atomic-write.ts";
import { digest } from "../../text/strings.ts";
import { PRIVATE_FOLDER } from "../snapshots/state.ts";

export function storedPath({ owner }: SnapshotPlace, name: string): string {
  return join(owner.folder, "integrity", name);
}

export function nameOf(content: Buffer | string): string {
  return digest(typeof content === "string" ? content : content.toString("latin1"));
}

/** Returns the name that the content is stored under. */
export function store(place: SnapshotPlace, content: Buffer | string, name = nameOf(content)): string {
  mkdirSync(storedPath(place, ""), PRIVATE_FOLDER);
  replaceFile(storedPath(place, name), content);
  return name;
}

export function isStored(place: SnapshotPlace, name: string): boolean {
  return existsSync(storedPath(place, name));
}

export function load(place: SnapshotPlace, name: string): string {
  return readFileSync(storedPath(place, name), "utf8");
}
