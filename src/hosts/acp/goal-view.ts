// The goal in the editor: its plan, its state for the goal extension, and what is said when it stops.
import type { PlanEntry } from "@agentclientprotocol/sdk";
import { Condition } from "../../async/condition.ts";
import type { Goal, ReasonCode, Stage } from "../../protocol/types.ts";
import { criterionLines, describeGoal, stateOf } from "../../text/describe.ts";
import { oneLine } from "../../text/strings.ts";
import type { Editor } from "./editor.ts";
import { goalSnapshot } from "./goal-extension.ts";

const ENTRY_CHARS = 300;

const TO_GO_ON: Partial<Record<ReasonCode, string>> = {
  cost: "`/goal resume --cost DOLLARS` goes on.",
  tokens: "`/goal resume --tokens COUNT` goes on.",
  deadline: "`/goal resume --for TIME` goes on.",
  needs_input: "Answer here, or go on with `/goal resume`.",
};

function entry(text: string, isDone: boolean, isActive: boolean): PlanEntry {
  const status = isDone ? "completed" : isActive ? "in_progress" : "pending";
  return { content: oneLine(text, ENTRY_CHARS), priority: "medium", status };
}

/** Stages and tasks, then criteria. Only what was verified is ticked, and a skipped stage, which says so. */
export function planOf(goal: Goal | null): PlanEntry[] {
  if (!goal) return [];
  const isActive = goal.status === "active";
  const stepEntries = ({ title, state, tasks = [] }: Stage): PlanEntry[] => {
    const label = state === "skipped" || state === "blocked" ? `(${state}) ${title}` : title;
    const own = entry(label, state === "complete" || state === "skipped", isActive && state === "active");
    return [own, ...tasks.flatMap(stepEntries)];
  };
  // A stage's verdict is about that stage, and may use the same ids.
  const findings = goal.stages && goal.status !== "complete" ? [] : (goal.verdict?.criteria ?? []);
  const isMet = (wanted: string): boolean => findings.some(({ id, state }) => id === wanted && state === "met");
  const entries = [
    ...(goal.stages ?? []).flatMap(stepEntries),
    ...goal.criteria.map(({ id, text }) =>
      entry(text, isMet(id) || goal.reason?.code === "verified", isActive && !goal.stages),
    ),
  ];
  return entries.length > 0 ? entries : [entry(goal.objective, goal.status === "complete", isActive)];
}

function nextSteps({ status, reason, outcome, workspace }: Goal): string {
  const isComplete = status === "complete";
  const hasChanges = Boolean(outcome?.changedFiles?.length);
  return [
    hasChanges && "`/goal diff` shows the changes.",
    hasChanges && isComplete && workspace && !outcome?.accepted && "`/goal accept` brings them into your checkout.",
    isComplete ? "`/goal reopen` asks for more." : ((reason && TO_GO_ON[reason.code]) ?? "`/goal resume` goes on."),
  ]
    .filter(Boolean)
    .join(" ");
}

export class GoalView {
  goal: Goal | null = null;
  /** How often a goal has started or resumed. */
  starts = 0;
  readonly #editor: Editor;
  readonly #changes = new Condition();

  constructor(editor: Editor) {
    this.#editor = editor;
  }

  get isActive(): boolean {
    return this.goal?.status === "active";
  }

  change(goal: Goal | null): void {
    const before = this.goal;
    const wasActive = this.isActive && before?.createdAt === goal?.createdAt;
    this.goal = goal;
    if (this.isActive && !wasActive) this.starts++;
    if (goal || before) this.#sendState();
    if (goal && wasActive && !this.isActive) this.#conclude(goal);
    if (goal && wasActive && this.isActive && goal.usage.attempts > (before?.usage.attempts ?? 0))
      this.#announceAttempt(goal);
    if (goal?.waitingFor?.kind === "provider" && before?.waitingFor?.kind !== "provider")
      this.#editor.say(`The goal is ${stateOf(goal)}. ${goal.waitingFor.note ?? ""}`);
    this.#changes.notify();
  }

  /** For an editor that has just loaded the session. */
  showAgain({ replays }: { replays: boolean }): void {
    if (!this.goal) return;
    this.#sendState();
    if (replays && !this.isActive) this.#conclude(this.goal);
  }

  async stopped(signal: AbortSignal): Promise<void> {
    await this.#changes.until(() => !this.isActive, Infinity, signal);
  }

  #sendState(): void {
    this.#editor.sendState({ sessionUpdate: "plan", entries: planOf(this.goal) });
    this.#editor.sendState({
      sessionUpdate: "session_info_update",
      _meta: goalSnapshot(this.#editor.capabilities, this.goal),
    });
  }

  #announceAttempt(goal: Goal): void {
    const unmet = criterionLines(goal).filter(({ state }) => state === "unmet");
    if (goal.stages || unmet.length === 0) return;
    this.#editor.say(`Attempt ${goal.usage.attempts}, after ${unmet.map(({ text }) => text).join("; ")}`);
  }

  #conclude(goal: Goal): void {
    const summary = goal.outcome?.summary;
    // In solo mode the summary is the reply that the person has just read.
    if (summary && goal.mode !== "solo" && summary !== goal.reason?.message) this.#editor.sayMarkdown(summary);
    this.#editor.say(describeGoal(goal));
    this.#editor.sayMarkdown(nextSteps(goal));
  }
}
