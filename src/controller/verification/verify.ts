// Where a verdict is formed: protection, the checks, integrity, the evaluator and the commit, all on one tree.
import type { Judgement } from "../../goal/events.ts";
import { needsAttemptForSteer } from "../../goal/rules.ts";
import { activeStage } from "../../goal/stages.ts";
import type { Finding } from "../../protocol/types.ts";
import { StepInterrupted } from "../interruption.ts";
import type { Step } from "../step.ts";
import { filesOf } from "../work/places.ts";
import { changedPaths } from "../work/trees.ts";
import { doubtBareClaim } from "./bare-claim.ts";
import { allMet, repeatableChecks, runChecks } from "./checks.ts";
import { evidenceOf } from "./evidence.ts";
import { FileWatch } from "./file-watch.ts";
import { judgeIntegrity } from "./integrity.ts";
import { type JudgeRequest, judge, type Task } from "./judges.ts";
import { unrunnableCheck } from "./obstacles.ts";
import { runOnce } from "./once-only.ts";
import { protectionFindings } from "./protection.ts";
import { listOf } from "./signals/signal.ts";

const MOST_REPEATS = 2;

export interface VerifyOptions {
  /** Asks no model about the objective. */
  checksOnly?: boolean;
  /** With no evaluator, the model must report the objective complete even if the checks pass. */
  needsClaim?: boolean;
  /** What the user asked for, where a model wrote the task. Only that can explain an integrity signal. */
  usersTask?: Task | undefined;
  /** Runs once all else is met, to commit `tree`. If it changes files, as a hook may, they are verified again. */
  commit?(tree: string): Promise<Judgement>;
}

/** Decides `task`. The evaluator is asked only once everything that a machine can decide holds. */
export async function verify(step: Step, task: Task, options: VerifyOptions = {}): Promise<Judgement> {
  const verification = new Verification(step, task, options, await FileWatch.begin(step));
  try {
    for (let repeats = 0; ; repeats++) {
      const moved = await verification.round();
      if (moved.length === 0) return verification.judgement();
      if (repeats < MOST_REPEATS) continue;
      const remedy = "End whatever writes them, or have git ignore them, then resume.";
      throw StepInterrupted.stop(
        "needs_input",
        `Files keep changing while the work is verified: ${listOf(moved)}. ${remedy}`,
      );
    }
  } catch (error) {
    if (error instanceof StepInterrupted) step.decide({ type: "verificationCutShort", findings: verification.soFar() });
    throw error;
  }
}

function pending(id: string, by: Finding["by"]): Finding {
  const evidence =
    by === "check"
      ? "Not run: it runs once the others have passed."
      : "Not judged: the evaluator has given no verdict.";
  return { id, state: "unknown", by, evidence, pending: true };
}

class Verification {
  readonly #step: Step;
  readonly #task: Task;
  readonly #options: VerifyOptions;
  readonly #watch: FileWatch;
  #protection: Finding[] = [];
  #checked: Judgement = { findings: [] };
  #integrity: Judgement = { findings: [] };
  /** The checks that run once, whatever else is repeated. */
  #onceOnly: Finding[] | undefined;
  #opinion: Judgement | undefined;
  #commit: Judgement = { findings: [] };

  constructor(step: Step, task: Task, options: VerifyOptions, watch: FileWatch) {
    this.#step = step;
    this.#task = task;
    this.#options = options;
    this.#watch = watch;
  }

  /** Goes on until something is unmet, or to the end. Resolves with the files that moved meanwhile, if any did. */
  async round(): Promise<string[]> {
    const [step, watch] = [this.#step, this.#watch];
    const checks = repeatableChecks(this.#task.criteria);
    this.#integrity = this.#commit = { findings: [] };

    this.#protection = await protectionFindings(step, step.goal, watch.tree);
    const findings = await runChecks(step, checks);
    this.#checked = { findings, obstacle: unrunnableCheck(checks, findings) };
    if (!allMet([...this.#protection, ...findings])) {
      // What the evaluator said of other files no longer holds.
      this.#opinion = undefined;
      if (checks.length > 0) await watch.checksFailed();
      return [];
    }
    const movedEarly = checks.length > 0 ? await watch.movedDuringChecks() : [];
    if (movedEarly.length > 0) return this.#forget(movedEarly);

    if (!(await this.#holdsBesideChecks(findings))) return [];
    const { tree } = watch;
    const moved = await watch.moved();
    if (moved.length > 0) return this.#forget(moved, tree);
    if (!(await this.#isProtected()) || !tree || !this.#options.commit) return [];

    this.#commit = await this.#options.commit(tree);
    return watch.moved();
  }

  judgement(): Judgement {
    const parts = [this.#checked, this.#integrity, this.#commit];
    return {
      findings: this.#findings(),
      tree: this.#watch.tree,
      signals: this.#integrity.signals,
      blocker: this.#opinion?.blocker,
      obstacle: parts.find(({ obstacle }) => obstacle)?.obstacle,
    };
  }

  /** The findings of a verification that could not finish. They are never all met. */
  soFar(): Finding[] {
    const known = this.#findings().filter(({ id }) => id !== "objective");
    return [...known, pending("objective", "evaluator")];
  }

  async #holdsBesideChecks(findings: Finding[]): Promise<boolean> {
    const [step, task] = [this.#step, this.#task];
    // A check runs code that the model wrote, which can change protected files as well.
    if (!(await this.#isProtected())) return false;

    const pass = { checks: repeatableChecks(task.criteria), findings, tree: this.#watch.tree };
    this.#integrity = await judgeIntegrity(step, this.#options.usersTask ?? task, pass);
    if (!allMet(this.#integrity.findings)) return false;

    const onceOnly = this.#onceOnlyChecks();
    if (!this.#onceOnly && onceOnly.length > 0) {
      this.#onceOnly = await runOnce(step, onceOnly, this.#watch.tree);
      this.#checked.obstacle = unrunnableCheck(onceOnly, this.#onceOnly);
    }
    if (!allMet(this.#onceOnly ?? [])) return false;

    await this.#askEvaluator();
    return allMet(this.#findings());
  }

  async #isProtected(): Promise<boolean> {
    this.#protection = await protectionFindings(this.#step, this.#step.goal, this.#watch.tree);
    return allMet(this.#protection);
  }

  #onceOnlyChecks(): Task["criteria"] {
    return activeStage(this.#step.goal) ? [] : this.#task.criteria.filter(({ baseline }) => baseline === false);
  }

  #uncheckedIds(): string[] {
    return this.#task.criteria.filter(({ check }) => !check).map(({ id }) => id);
  }

  async #askEvaluator(): Promise<void> {
    const step = this.#step;
    if (!step.goal.spec.evaluator || this.#options.checksOnly) return;
    const shown = { checks: this.#decidedByCode(), tree: this.#watch.tree, notes: this.#integrity.signals?.notes };
    const ids = ["objective", ...this.#uncheckedIds()];
    while (!this.#opinion) {
      const { chat, steersSent } = step.goal;
      step.history.saveTrace();
      const request: JudgeRequest = {
        role: "evaluator",
        task: this.#task,
        ids,
        evidence: (room) => evidenceOf(step, shown, room),
      };
      const opinion = await judge(step, request);
      if (allMet(opinion.findings)) await doubtBareClaim(step, request, shown.tree);
      // It must not approve without a correction that the user typed while it was thinking.
      const missedSteer = step.goal.steersSent !== steersSent && !needsAttemptForSteer(step.goal, Date.now());
      if ((step.goal.chat === chat && !missedSteer) || !allMet(opinion.findings)) this.#opinion = opinion;
    }
  }

  /** The evaluator is asked again only if a file that the goal changed is among those that moved. */
  async #forget(moved: string[], judgedTree?: string): Promise<string[]> {
    const step = this.#step;
    const { trees } = step.goal;
    if (!this.#opinion) return moved;
    const goals =
      trees && new Set(await changedPaths(step, filesOf(step, step.goal), trees.base, judgedTree ?? trees.latest));
    if (!goals || moved.some((path) => goals.has(path))) this.#opinion = undefined;
    return moved;
  }

  #decidedByCode(): Finding[] {
    const onceOnly = this.#onceOnly ?? this.#onceOnlyChecks().map(({ id }) => pending(id, "check"));
    return [...this.#protection, ...this.#checked.findings, ...onceOnly, ...this.#integrity.findings];
  }

  #decidedByModels(): Finding[] {
    const { spec, claimed, isFollowUpUnchecked, madeProgress } = this.#step.goal;
    if (this.#options.checksOnly) return [];
    if (spec.evaluator) return this.#opinion?.findings ?? this.#uncheckedIds().map((id) => pending(id, "evaluator"));
    const evidence = claimed
      ? "The model reported it complete."
      : "Once this is done, call update_goal with `complete`.";
    const ids = this.#task.criteria.length > 0 && !this.#options.needsClaim ? this.#uncheckedIds() : ["objective"];
    if (ids.length === 0 && isFollowUpUnchecked) {
      // The old checks say nothing of what was asked on reopening, so their pass alone is not enough.
      const worked = "No check covers the request that reopened the goal. The model worked on it, and stopped.";
      const isMet = claimed || madeProgress;
      return [
        {
          id: "objective",
          state: isMet ? "met" : "unmet",
          by: "model",
          evidence: isMet && !claimed ? worked : evidence,
        },
      ];
    }
    return ids.map((id) => ({ id, state: claimed ? "met" : "unmet", by: "model", evidence }));
  }

  #findings(): Finding[] {
    const order = ["protect", ...this.#task.criteria.map(({ id }) => id), "integrity", "objective"];
    const findings = [...this.#decidedByCode(), ...this.#decidedByModels()];
    return [...findings.sort((a, b) => order.indexOf(a.id) - order.indexOf(b.id)), ...this.#commit.findings];
  }
}
