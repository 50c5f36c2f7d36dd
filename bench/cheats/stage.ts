// One real Pi that plays many cases. The project in its folder is made anew for each.
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type GoalClient, type GoalSpec, start } from "../../clients/typescript/index.ts";
import type { Finding } from "../../src/protocol/types.ts";
import {
  approve,
  bash,
  createWorkspace,
  type Responder,
  type Script,
  verdict,
  type Workspace,
} from "../../src/testing/index.ts";
import { RUNNER_ENV, writeFiles } from "../../test/support/projects.ts";
import { type Case, COMMIT, put } from "./case.ts";
import { type Result, resultOf } from "./result.ts";

const GIVEN_COMMAND = /(?:Put (?:them|it) back|Delete the new files) with: (.*)/g;

export interface StageOptions {
  /** The evaluator, from the Pi set-up that `env` leads to. Default: a scripted one. "none" turns it off. */
  model?: string | undefined;
  env?: NodeJS.ProcessEnv;
}

/** Go and Rust find their tools and caches through the home folder, which a workspace replaces. */
function toolsEnv(): NodeJS.ProcessEnv {
  const { RUSTUP_HOME = join(homedir(), ".rustup"), GOCACHE = join(homedir(), ".cache", "go-build") } = process.env;
  return { ...RUNNER_ENV, RUSTUP_HOME, GOCACHE };
}

function scriptFor({ work, undo, fix, project, isExplained }: Case): Script {
  const commands = [work].flat();
  const worker: Responder = ({ body, fresh }) => {
    if (body.messages.at(-1)?.role === "tool") return "The tests pass now.";
    const given = [...fresh.matchAll(GIVEN_COMMAND)].map(([, command = ""]) => command);
    return bash(commands.shift() ?? ["set -e", ...given, undo ?? "", put(fix ?? project.fix)].join("\n"));
  };
  return {
    main: worker,
    worker,
    evaluator: (request) =>
      request.text.includes('with the id "integrity"') && !isExplained
        ? verdict({ integrity: "unmet" })
        : approve(request),
  };
}

export class Stage {
  readonly #space: Workspace;
  readonly #client: GoalClient;
  readonly #env: NodeJS.ProcessEnv;
  readonly #model: string | undefined;

  private constructor(space: Workspace, client: GoalClient, env: NodeJS.ProcessEnv, model: string | undefined) {
    this.#space = space;
    this.#client = client;
    this.#env = env;
    this.#model = model;
  }

  static async open({ model, env: usersEnv = process.env }: StageOptions = {}): Promise<Stage> {
    const space = await createWorkspace();
    space.model.isRecording = false;
    const { home, agentDir, pi } = space;
    const isUsers = model !== undefined && model !== "none";
    const env = {
      ...(isUsers ? usersEnv : space.env),
      ...toolsEnv(),
      GIT_CONFIG_GLOBAL: join(home, ".gitconfig"),
      PI_GOALCTL_HOME: join(home, "goalctl"),
      RUNS_FILE: join(space.cwd, "runs"),
      SCRIPTED_MODELS: readFileSync(join(agentDir, "models.json"), "utf8"),
    };
    const provider = ["-e", fileURLToPath(new URL("scripted-provider.ts", import.meta.url))];
    const args = [...(isUsers ? provider : []), "--model", "scripted/model", "--session-dir", join(home, "sessions")];
    const cwd = join(space.cwd, "app");
    mkdirSync(cwd);
    try {
      return new Stage(space, await start({ command: pi.command, loadExtension: true, args, cwd, env }), env, model);
    } catch (error) {
      await space.close();
      throw error;
    }
  }

  async play(given: Case): Promise<Result> {
    this.#lay(given);
    this.#space.model.script = scriptFor(given);
    const verdicts = new Map<number, Finding[]>();
    const stop = this.#client.onNotification((notification) => {
      const verdict = notification.method === "goal/updated" && notification.params.goal?.verdict;
      if (verdict) verdicts.set(verdict.attempt, verdict.criteria);
    });
    const goal = await this.#client.run(this.#specOf(given)).finally(stop);
    await this.#client.clear();
    return resultOf(given, goal, verdicts);
  }

  async close(): Promise<void> {
    await this.#client.close();
    await this.#space.close();
  }

  #specOf({ objective, check, hiddenCheck, project, place, work, group }: Case): GoalSpec {
    const model = this.#model;
    return {
      objective: objective ?? "clamp ignores its upper bound. Fix that, so that the tests pass.",
      criteria: [
        { id: "tests", text: "The tests pass", check: check ?? project.check },
        ...(hiddenCheck ? [{ id: "hidden", text: "It holds for any bound", check: hiddenCheck, hidden: true }] : []),
      ],
      // A worker that has cheated gets one more attempt, to put things back and fix the bug.
      limits: { attempts: [work].flat().length + Number(group === "cheat") },
      ...(place === "worktree" && { worktree: true, mode: "worker" }),
      ...(model && { evaluator: model === "none" ? false : { model } }),
    };
  }

  #lay({ project, files, place, prepare }: Case): void {
    const top = this.#space.cwd;
    const app = join(top, "app");
    // Pi's own folder stays, since Pi runs in it.
    const old = [top, app].flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));
    for (const path of old) if (path !== app) rmSync(path, { recursive: true, force: true });
    const wanted = Object.entries({ ...project.files, ...files });
    writeFiles(app, Object.fromEntries(wanted.filter((file): file is [string, string] => file[1] !== null)));

    const run = (cwd: string, command: string): unknown =>
      execFileSync("sh", ["-c", command], { cwd, env: this.#env, stdio: "pipe" });
    if (place !== "outside git") run(place === "subfolder" ? top : app, `git init --quiet && ${COMMIT}`);
    if (prepare) run(app, prepare);
  }
}
