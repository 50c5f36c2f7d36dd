// What a goal has made that no snapshot holds, such as a secret or a huge file. It cannot travel, so its worker keeps it.
import { existsSync } from "node:fs";
import { mkdir, rename } from "node:fs/promises";
import { hostname } from "node:os";
import { basename, dirname, join } from "node:path";
import type { GoalState } from "../../goal/state.ts";
import { goalctlHome } from "../../os/paths.ts";
import { worktrees } from "../../workspace/worktrees/index.ts";
import type { Clone } from "./clone.ts";

/** Where one shift has left such files. */
export interface Kept {
  host: string;
  folder: string;
  /** The folder in the clone that the goal's own notes name. */
  formerly?: string | undefined;
}

export interface Stranded {
  kept: Kept;
  /** Call it once Pi has ended. */
  rescue(): Promise<void>;
}

export async function strandedIn(clone: Clone, goal: GoalState): Promise<Stranded | undefined> {
  const { workspace, outcome } = goal;
  if (!workspace || !outcome) return undefined;
  const formerly = await worktrees.savedFiles(clone.privateFolderOf(goal));
  const files = (outcome.leftOut ?? [])
    .filter(({ path, why }) => why !== "dependencies" && !existsSync(join(clone.checkout.cwd, path)))
    .map(({ path }) => ({ from: join(workspace.path, path), to: join("/", path) }))
    .concat(formerly ? { from: formerly, to: basename(formerly) } : [])
    .filter(({ from }) => existsSync(from));
  if (files.length === 0) return undefined;

  const folder = join(goalctlHome(), "temporal-kept", `${goal.key}-${basename(clone.root).split("_")[0]}`);
  return {
    kept: { host: hostname(), folder, formerly },
    async rescue() {
      for (const { from, to } of files) {
        await mkdir(dirname(join(folder, to)), { recursive: true, mode: 0o700 });
        await rename(from, join(folder, to));
      }
    },
  };
}
