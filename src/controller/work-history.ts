import type { GoalState } from "../goal/state.ts";
import type { Trees } from "../goal/work.ts";
import type { LeftOut } from "../protocol/types.ts";
import type { ControllerContext } from "./context.ts";
import { SnapshotsLost } from "./failures.ts";
import { type AgentEvent, NO_SPEND } from "./ports/agents.ts";
import type { Ports } from "./ports/index.ts";
import type { Snapshot } from "./ports/snapshots.ts";
import type { Fingerprints } from "./ports/workspace.ts";
import { Briefing } from "./runs/briefing.ts";
import { RecentSet } from "./runs/recent-set.ts";
import { addCall, type Trace, traceFrom } from "./runs/trace.ts";
import { filesOf } from "./work/places.ts";
import { changedPaths } from "./work/trees.ts";

const SPELLS_KEPT = 1000;
const JUST_NOW_MS = 50;
/** File times come from a coarser clock than the goal's. */
const CLOCK_SLACK_MS = 10;

/** What is known of one goal's work that is too bulky to store with every change. */
export class WorkHistory {
  /** The main agent's. */
  readonly briefing = new Briefing(undefined, () => !this.#ports.main.lacksReportTool);
  readonly seenCalls = new RecentSet(10_000);
  readonly trace: Trace;
  /** What the main agent's last request cost. */
  lastSpend = NO_SPEND;
  /** What the last snapshot left out. */
  leftOut: LeftOut[] = [];
  /** Checks have run since the last snapshot and no model has, so new files are their output. */
  hasCheckOutput = false;
  /** Files that the checks themselves are known to write. */
  readonly writtenByChecks = new Set<string>();
  readonly goalKey: string;
  readonly #ports: Ports;
  readonly #quietSpells: [from: number, to: number][] = [];
  #files: Fingerprints = {};
  #taken: { tree: string; at: number } | undefined;

  constructor(goalKey: string, ports: Ports) {
    this.goalKey = goalKey;
    this.#ports = ports;
    this.trace = traceFrom(() => ports.store.readFile(this.#traceFile));
  }

  get #traceFile(): string {
    return `${this.goalKey}-trace.json`;
  }

  /** The snapshot of an attempt that has only just ended, which its verification need not take again. */
  get treeJustTaken(): string | undefined {
    return this.#taken && Date.now() - this.#taken.at < JUST_NOW_MS ? this.#taken.tree : undefined;
  }

  /** Notes a span in which none of the model's tools ran. */
  noteQuiet(from: number, to: number): void {
    if (to > from && this.#quietSpells.push([from, to]) > SPELLS_KEPT) this.#quietSpells.shift();
  }

  /** Whether a file that was written at `time` was surely not written by one of the model's tools. */
  wasQuietAt(time: number): boolean {
    return this.#quietSpells.some(([from, to]) => time > from + 1 && time < to - CLOCK_SLACK_MS);
  }

  recordCall(event: Extract<AgentEvent, { type: "toolRecord" }>): void {
    addCall(this.trace, event);
  }

  /** So that a verification after a restart still has its evidence. */
  saveTrace(): void {
    this.#ports.store.writeFile(this.#traceFile, JSON.stringify(this.trace));
  }

  async setAsideCheckOutput(context: ControllerContext, goal: GoalState): Promise<void> {
    if (this.hasCheckOutput && goal.trees) await this.#ports.snapshots.setAsideCheckOutput(filesOf(context, goal));
    this.hasCheckOutput = false;
  }

  /** Throws SnapshotsLost if the snapshots so far can no longer be read. */
  async takeSnapshot(context: ControllerContext, goal: GoalState, trees: Pick<Trees, "start">): Promise<Snapshot> {
    const { snapshots } = this.#ports;
    const place = filesOf(context, goal);
    await this.setAsideCheckOutput(context, goal);
    const taken = await snapshots.take(place, trees.start).catch(async (error: unknown) => {
      throw (await snapshots.resolve(place, trees.start)) ? error : new SnapshotsLost(place.cwd);
    });
    this.leftOut = taken.leftOut;
    this.#taken = { tree: taken.tree, at: Date.now() };
    return taken;
  }

  /** Whether a file got new content since `time`. Writing the same bytes again is no change. */
  async changedAFile(
    step: ControllerContext & Record<"goal" | "initial", GoalState>,
    time: number,
    tree?: string,
  ): Promise<boolean> {
    const { files } = this.#ports;
    const { goal } = step;
    const place = filesOf(step, goal);
    const inGit = async (trees: Trees): Promise<string[]> => [
      ...(await changedPaths(
        step,
        place,
        (step.initial.trees ?? trees).latest,
        tree ?? (await this.takeSnapshot(step, goal, trees)).tree,
      )),
      ...(await files.ofNestedRepositories(place)),
    ];
    const paths = await files.writtenSince(place, time, goal.trees ? await inGit(goal.trees) : undefined);
    const written = await files.fingerprints(place, paths, this.#files);
    const changed = Object.entries(written).some(([path, { content }]) => this.#files[path]?.content !== content);
    this.#files = { ...this.#files, ...written };
    return changed;
  }
}
