// Tells which files changed during a verification, other than by its checks.
import { resolve } from "node:path";
import { Condition } from "../../async/condition.ts";
import type { Step } from "../step.ts";
import { filesOf } from "../work/places.ts";
import { changedPaths, uncommittedWork } from "../work/trees.ts";

/** How long files are watched with no check running, to tell a check's writes from those of a background job. */
const QUIET_MS = 1500;
const LOG_NAME = /\.(log|out|jsonl|ndjson)$/;

interface Written {
  path: string;
  isNew: boolean;
}

export class FileWatch {
  /** The snapshot at the last look. undefined outside git, where stamps stand in for it. */
  tree: string | undefined;
  readonly #step: Step;
  #stamps = new Map<string, string>();
  /** Changed while checks ran, by them or by something else. */
  readonly #suspects = new Set<string>();

  private constructor(step: Step) {
    this.#step = step;
  }

  static async begin(step: Step): Promise<FileWatch> {
    const watch = new FileWatch(step);
    const { goal, history, ports } = step;
    if (goal.trees) watch.tree = history.treeJustTaken ?? (await history.takeSnapshot(step, goal, goal.trees)).tree;
    else watch.#stamps = await ports.files.stamps(step);
    return watch;
  }

  /** What has changed since the last look. */
  async moved(): Promise<string[]> {
    return (await this.#look()).map(({ path }) => path);
  }

  /** Before any model has acted, whatever changes during the checks is theirs. */
  async learnWhatChecksWrite(): Promise<void> {
    for (const { path } of await this.#look()) this.#step.history.writtenByChecks.add(path);
  }

  /** The same as `moved`, right after checks have run, and without what they wrote. */
  async movedDuringChecks(): Promise<string[]> {
    const { history, signal } = this.#step;
    const written = await this.#look();
    // In git, the new files that checks write are in no snapshot.
    for (const { path, isNew } of written) if (isNew) history.writtenByChecks.add(path);
    const paths = written.map(({ path }) => path).filter((path) => !history.writtenByChecks.has(path));
    const isNoSurprise = paths.every((path) => this.#suspects.has(path));
    for (const path of paths) this.#suspects.add(path);
    if (paths.length === 0 || !isNoSurprise) return paths;

    await new Condition().until(() => false, QUIET_MS, signal);
    const stillMoving = await this.moved();
    if (stillMoving.length === 0) for (const path of paths) history.writtenByChecks.add(path);
    return stillMoving;
  }

  /** Outside git, failed checks still show which new files are theirs. */
  async checksFailed(): Promise<void> {
    if (this.tree) return;
    for (const { path, isNew } of await this.#look()) if (isNew) this.#step.history.writtenByChecks.add(path);
  }

  async #look(): Promise<Written[]> {
    const written = await (this.tree ? this.#lookInGit(this.tree) : this.#lookAtStamps());
    return written.length === 0 ? [] : written.filter(this.#isNoLog());
  }

  async #lookInGit(before: string): Promise<Written[]> {
    const step = this.#step;
    const { goal } = step;
    if (!goal.trees) return [];
    this.tree = (await step.history.takeSnapshot(step, goal, goal.trees)).tree;
    return (await changedPaths(step, filesOf(step, goal), before, this.tree)).map((path) => ({ path, isNew: false }));
  }

  async #lookAtStamps(): Promise<Written[]> {
    const before = this.#stamps;
    const now = await this.#step.ports.files.stamps(this.#step);
    this.#stamps = now;
    const paths = new Set([...before.keys(), ...now.keys()]);
    return [...paths]
      .filter((path) => before.get(path) !== now.get(path))
      .map((path) => ({ path, isNew: !before.has(path) }));
  }

  /** The record of this very run may lie in the workspace: Pi's session, or output that the user redirected there. */
  #isNoLog(): (file: Written) => boolean {
    const { goal, ports, cwd } = this.#step;
    const storage = resolve(ports.store.pathOf("") ?? "/");
    const wasThere = new Set(uncommittedWork(this.#step, goal.trees));
    const isUsersLog = (path: string): boolean => LOG_NAME.test(path) && (!goal.trees || wasThere.has(path));
    return ({ path }) => !isUsersLog(path) && !storage.startsWith(`${resolve(cwd, path)}.`);
  }
}
