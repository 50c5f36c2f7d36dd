import { BLOCK_AFTER_STUCK_TURNS, WARN_AFTER_STUCK_TURNS } from "../../goal/rules.ts";
import { orElse } from "../failures.ts";
import { type AgentEvent, GOAL_TOOLS } from "../ports/agents.ts";
import type { Effort, Step } from "../step.ts";
import { RecentSet } from "./recent-set.ts";

const CALLS_KEPT = 10_000;

const newStreak = () => ({ turns: 0, since: Date.now(), wasWarned: false, anySucceeded: false });
const better = (effort: Effort, isNew: boolean): Effort => (isNew || effort === "new" ? "new" : "repeated");

/** Notices when one run only fails or repeats its calls. */
export class LoopDetector {
  /** How the run's calls compare with all that the goal has seen. */
  effort: Effort = "none";
  readonly #step: Step;
  readonly #worksOnGoal: boolean;
  #calls = new RecentSet(CALLS_KEPT);
  /** How the calls of the turn that is ending compare with this run's earlier ones. */
  #turn: Effort | undefined;
  #streak = newStreak();

  constructor(step: Step, worksOnGoal: boolean) {
    this.#step = step;
    this.#worksOnGoal = worksOnGoal;
  }

  get stuckTurns(): number {
    return this.#streak.turns;
  }

  /** True once in each streak that has grown long enough. */
  takeWarning(): boolean {
    const isDue = this.#streak.turns >= WARN_AFTER_STUCK_TURNS && !this.#streak.wasWarned;
    this.#streak.wasWarned ||= isDue;
    return isDue;
  }

  observe(event: AgentEvent): void {
    // Reading again what a summary dropped is not going in circles.
    if (event.type === "compacted") this.#calls = new RecentSet(CALLS_KEPT);
    if (event.type !== "toolEnd") return;
    this.#turn ??= "none";
    if (!event.ok || GOAL_TOOLS.includes(event.name)) return;
    this.#turn = better(this.#turn, this.#calls.add(event.fingerprint));
    if (this.#worksOnGoal) this.effort = better(this.effort, this.#step.history.seenCalls.add(event.fingerprint));
  }

  async closeTurn(): Promise<void> {
    const turn = this.#turn;
    if (!turn) return;
    this.#turn = undefined;
    this.#streak.turns++;
    this.#streak.anySucceeded ||= turn === "repeated";
    if (turn === "new" || (await this.#hasChangedAFile())) this.#streak = newStreak();
  }

  /** The same command may do new work each time. Looking at the files is slow, so it is done only before acting. */
  async #hasChangedAFile(): Promise<boolean> {
    const step = this.#step;
    const { turns, since, anySucceeded } = this.#streak;
    const isDecisive = turns === WARN_AFTER_STUCK_TURNS || turns === BLOCK_AFTER_STUCK_TURNS;
    return isDecisive && anySucceeded && orElse(step.ports, step.history.changedAFile(step, since), false);
  }
}
