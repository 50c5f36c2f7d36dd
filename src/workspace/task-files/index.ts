// Task files are the user's: each is read as people write it, and written back with only its done marks changed.

import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { loadInTurn } from "../../async/lazy.ts";
import type { TaskFiles } from "../../controller/ports/task-files.ts";
import { rewriteFile } from "../../os/atomic-write.ts";
import { GoalError } from "../../protocol/errors.ts";
import { decodeFile } from "../../text/decode.ts";

const MOST_BYTES = 8 * 1024 * 1024;

export const taskFiles: TaskFiles = {
  async parse(path, text) {
    const isJson = /\.json[c5]?$/i.test(path) || (!/\.(md|markdown)$/i.test(path) && /^\s*[{[]/.test(text));
    return isJson
      ? (await loadInTurn(() => import("./json.ts"))).parseJsonTasks(path, text)
      : (await loadInTurn(() => import("./checklist.ts"))).parseChecklist(path, text);
  },

  read(path) {
    if (!existsSync(path)) return undefined;
    const stat = statSync(path);
    if (!stat.isFile()) throw new GoalError("unavailable", `${path} is not a file`);
    if (stat.size > MOST_BYTES) throw new GoalError("unavailable", `${path} is over the limit of 8 MiB`);
    return decodeFile(path, readFileSync(path));
  },

  write(path, text) {
    if (text === undefined) return rmSync(path, { force: true });
    if (existsSync(path)) return rewriteFile(path, text);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  },
};
