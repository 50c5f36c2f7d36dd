// A worker's throwaway folder for one shift: a clone as the user's checkout stood, and Pi's session.
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, realpathSync } from "node:fs";
import { basename, join } from "node:path";
import type { Place } from "../../controller/ports/workspace.ts";
import type { GoalState } from "../../goal/state.ts";
import { goalctlHome } from "../../os/paths.ts";
import { startTimeOf, TAG } from "../../os/processes.ts";
import { goalFolder } from "../../store/rows.ts";
import { runGit, succeeds } from "../../workspace/git/run.ts";
import type { GoalOrder } from "./contract.ts";
import { removeClone } from "./leftovers.ts";

const clonesFolder = (): string => join(goalctlHome(), "temporal");

/** Removes what workers have left on this machine, when their guards died with them. */
export async function removeOrphans(): Promise<void> {
  for (const name of existsSync(clonesFolder()) ? readdirSync(clonesFolder()) : []) {
    const [, pid, startTime] = name.split("_");
    if (startTimeOf(Number(pid)) === decodeURIComponent(startTime ?? "")) continue;
    await removeClone(join(realpathSync(clonesFolder()), name));
  }
}

export class Clone {
  readonly top: Place;
  /** The folder that Pi starts in. */
  readonly checkout: Place;
  readonly sessionFile: string;
  readonly root: string;
  readonly #order: GoalOrder;

  constructor(order: GoalOrder, signal: AbortSignal) {
    const name = [randomUUID().slice(0, 8), process.pid, encodeURIComponent(startTimeOf(process.pid) ?? "")].join("_");
    mkdirSync(join(clonesFolder(), name, "project"), { recursive: true, mode: 0o700 });
    this.root = realpathSync(join(clonesFolder(), name));
    this.#order = order;
    this.top = { cwd: join(this.root, "project"), signal };
    this.checkout = { cwd: join(this.top.cwd, join("/", order.folder ?? "")).replace(/\/$/, ""), signal };
    this.sessionFile = join(this.root, "session.jsonl");
  }

  /** The goal's commands get the worker's environment, without its way into Temporal. */
  get env(): NodeJS.ProcessEnv {
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("TEMPORAL_"));
    const tags = [process.env[TAG], basename(this.root)].filter(Boolean).join();
    return { ...Object.fromEntries(inherited), PI_GOALCTL_HOME: this.root, [TAG]: tags };
  }

  privateFolderOf({ createdAt, key }: GoalState): string {
    return join(this.root, "goals", basename(goalFolder(createdAt, key)));
  }

  async init(): Promise<void> {
    await runGit(this.top, ["init", "--quiet"]);
  }

  /** HEAD is the parent of `start`, and the rest of `start` is uncommitted work. */
  async checkOut(start: string): Promise<void> {
    const { top } = this;
    const { author, remote } = this.#order;
    await runGit(top, ["checkout", "--quiet", "--detach", start]);
    await runGit(top, ["reset", "--quiet", `${start}^`]);
    mkdirSync(this.checkout.cwd, { recursive: true });
    if (existsSync(join(top.cwd, ".gitmodules"))) {
      await runGit(top, ["submodule", "update", "--init", "--recursive"], { config: [`remote.origin.url=${remote}`] });
    }
    // The result must be a commit, whether or not this machine has an identity.
    if (!author && (await succeeds(top, ["var", "GIT_COMMITTER_IDENT"]))) return;
    await runGit(top, ["config", "--", "user.name", author?.name ?? "goalctl"]);
    await runGit(top, ["config", "--", "user.email", author?.email ?? "goalctl@localhost"]);
  }
}
