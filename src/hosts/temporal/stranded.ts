// What a goal has made that no snapshot holds, such as a secret or a huge file. It cannot travel, so its worker keeps it.
import { existsSync } from "node:fs";
import { mkdir, rename } from "node:fs/promises";
import { hostname } from "node:os";
import { basename, dirname, join } from "node:path";
import type { GoalState } from "../../goal/state.ts";
import { goalctlHome } from "../../os/paths.ts";
import type { Clone } from "./clone.ts";

/** Where one shift has left such files. */
export interface Kept {
  host: string;
  folder: string;
}

export interface Stranded {
  kept: Kept;
  /** Call it once Pi has ended. */
  rescue(): Promise<void>;
}

export function strandedIn(clone: Clone, goal: GoalState): Stranded | undefined {
  const { workspace, outcome } = goal;
  if (!workspace || !outcome) return undefined;
  const files = (outcome.leftOut ?? [])
    .filter(({ path, why }) => why !== "dependencies" && !existsSync(join(clone.checkout.cwd, path)))
    .map(({ path }) => ({ from: join(workspace.path, path), to: join("/", path) }))
    .filter(({ from }) => existsSync(from));
  if (files.length === 0) return undefined;

  const folder = join(goalctlHome(), "temporal-kept", `${goal.key}-${basename(clone.root).split("_")[0]}`);
  return {
    kept: { host: hostname(), folder },
    async rescue() {
      for (const { from, to } of files) {
        await mkdir(dirname(join(folder, to)), { recursive: true, mode: 0o700 });
        await rename(from, join(folder, to));
      }
    },
  };
}
