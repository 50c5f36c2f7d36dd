// The goals of every session, each in a private folder under pi-goalctl's own.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { History } from "../controller/ports/history.ts";
import { goalctlHome } from "../os/paths.ts";

export function projectHistory(): History {
  return {
    folderOf({ createdAt, key }) {
      const folder = join(goalctlHome(), "goals", `${createdAt}-${key}`);
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      return folder;
    },
    list: () => [],
    find: () => undefined,
    discard() {},
  };
}
