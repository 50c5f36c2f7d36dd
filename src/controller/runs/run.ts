import { because, firstReason } from "../../goal/reasons.ts";
import {
  BLOCK_AFTER_STUCK_TURNS,
  DEADLINE_GRACE_MS,
  deadlineOf,
  hasUnreadSteer,
  idleMsOf,
  isLastRequest,
  requestBarrier,
  stuckReason,
  WARN_AFTER_STUCK_TURNS,
} from "../../goal/rules.ts";
import type { Role } from "../../goal/state.ts";
import { busy, charged, counted, waiting } from "../../goal/transitions.ts";
import { paragraphs, prompt } from "../../prompts/index.ts";
import { oneLine } from "../../text/strings.ts";
import {
  type AgentEvent,
  addSpend,
  billed,
  GOAL_TOOLS,
  NO_SPEND,
  type ReportTool,
  type RequestKind,
  type RunEnd,
  type Spend,
  type Supervisor,
} from "../ports/agents.ts";
import { type Step, StepInterrupted } from "../step.ts";
import type { Briefing } from "./briefing.ts";
import { RecentSet } from "./recent-set.ts";

/** However short `idleSec` is, a Pi gets this long to start. */
const START_MS = 30_000;

export interface Assignment {
  role: Role;
  reportTool: ReportTool;
  /** Only those who work on the goal have one. Their calls are evidence, and they hear of steers and edits. */
  briefing?: Briefing | undefined;
  workerId?: string | undefined;
  timeoutSec?: number | undefined;
  onLaunch?(process: { pid: number | null; sessionFile: string | null }): void;
}

/** Watches one run of any role: admits its requests, counts what it spends, and ends it when it must. */
export class Supervision implements Supervisor {
  reply = "";
  /** The input of its report tool, once it has called that. */
  report: unknown;
  spend = NO_SPEND;
  /** Why the watchdog ended it. */
  cutOff: { by: "silence" | "timeout" | "limit"; during: "tool" | "request" } | undefined;
  readonly assignment: Assignment;
  readonly #step: Step;
  readonly #abort = new AbortController();
  readonly #tools: string[] = [];
  readonly #startedAt = Date.now();
  #lastOutputAt = Date.now();
  #hasBegun = false;
  #requestedAt = Infinity;
  #inDialog = false;
  #refusal: unknown;
  #botchedReport = false;
  #lastSpend = NO_SPEND;
  #askedToWrapUp = false;
  #calls = new RecentSet(10_000);
  /** What the calls of the turn that is ending achieved. */
  #turn: "failed" | "repeated" | "new" | undefined;
  #stuck = { turns: 0, since: Date.now(), warned: false, anySucceeded: false };

  constructor(step: Step, assignment: Assignment) {
    this.#step = step;
    this.assignment = assignment;
  }

  get currentTool(): string | null {
    return this.#tools.at(-1) ?? null;
  }

  cancel(): void {
    this.#abort.abort();
  }

  /** Holds the run under the watchdog while it goes. */
  async watch(start: (signal: AbortSignal) => Promise<RunEnd>): Promise<RunEnd> {
    this.#step.signal.throwIfAborted();
    this.#step.runs.add(this);
    try {
      return await start(this.#abort.signal);
    } finally {
      this.#step.runs.delete(this);
      this.#setDialog(false, "");
    }
  }

  /** Whether a limit or a rule kept it from finishing. */
  get wasRefused(): boolean {
    return this.#refusal !== undefined;
  }

  /** Throws whatever ends a step in the same way for every role. */
  assertUnhindered(end: RunEnd): void {
    this.#step.signal.throwIfAborted();
    if (this.wasRefused) throw this.#refusal;
    if (end.kind === "aborted") throw new StepInterrupted({ kind: "stop", reason: because("aborted") });
    if (end.kind === "fault" && !this.cutOff) throw new StepInterrupted(end);
  }

  checkClock(now: number): void {
    if (this.cutOff) return;
    const { goal } = this.#step;
    const during = this.currentTool ? "tool" : "request";
    const idleMs = Math.max(idleMsOf(goal), this.#hasBegun ? 0 : START_MS);
    const isOverdue = now >= deadlineOf(goal) + DEADLINE_GRACE_MS && (this.currentTool || this.#inDialog);
    // A subagent that the main agent waits for makes requests that no gate sees.
    const hostsSubagent = this.assignment.role === "main" && this.currentTool === "subagent";
    if (isOverdue || (hostsSubagent && requestBarrier(goal, now))) {
      this.cutOff = { by: "limit", during };
      const reason = requestBarrier(goal, now);
      if (reason) this.#refusal = new StepInterrupted({ kind: "limit", reason });
    } else if (now - this.#startedAt >= (this.assignment.timeoutSec ?? Infinity) * 1000) {
      this.cutOff = { by: "timeout", during };
    } else if (!this.#inDialog && now - this.#lastOutputAt >= idleMs) {
      this.cutOff = { by: "silence", during };
    }
    if (this.cutOff) this.cancel();
  }

  async admit(kind: RequestKind): Promise<boolean> {
    this.#lastOutputAt = Date.now();
    this.#hasBegun = true;
    if (kind === "upkeep") return !this.#abort.signal.aborted && !requestBarrier(this.#step.goal, Date.now());
    // The report was made without that message, and what follows it is more work to verify.
    if (kind === "answer") this.report = undefined;
    await this.#closeTurn();
    if (this.#isOver()) return false;
    const limit = requestBarrier(this.#step.goal, Date.now());
    const reason = firstReason(limit, stuckReason(this.#stuck.turns));
    try {
      if (reason) throw new StepInterrupted({ kind: limit ? "limit" : "stop", reason });
      this.#step.decide((goal) => ({ ...goal, turns: goal.turns + 1 }));
      if (this.assignment.workerId) this.#step.workers.charge(this.assignment.workerId, billed(NO_SPEND), 1);
      this.#requestedAt = Date.now();
      return true;
    } catch (refusal) {
      this.#refusal = refusal;
      return false;
    }
  }

  async news(): Promise<string> {
    await this.#closeTurn();
    const { goal } = this.#step;
    const { briefing } = this.assignment;
    const isStopping = requestBarrier(goal, Date.now()) ?? stuckReason(this.#stuck.turns);
    if (!briefing || this.#isOver() || isStopping) return "";
    const warns = this.#stuck.turns >= WARN_AFTER_STUCK_TURNS && !this.#stuck.warned;
    this.#stuck.warned ||= warns;
    return this.deliver(paragraphs(briefing.news(goal), warns && prompt("stuck", { turns: this.#stuck.turns })));
  }

  /** Marks `text`, which holds every steer so far, as told, and adds the wrap-up if it is due. */
  deliver(text: string): string {
    const { goal, history } = this.#step;
    if (hasUnreadSteer(goal)) this.#step.record(() => ({ ...goal, steersRead: goal.steersSent }));
    const last = this.#lastSpend === NO_SPEND && this.assignment.role === "main" ? history.lastSpend : this.#lastSpend;
    const wrapsUp = !this.#askedToWrapUp && isLastRequest(goal, billed(last));
    this.#askedToWrapUp ||= wrapsUp;
    return paragraphs(text, wrapsUp && prompt("wrap-up"));
  }

  observe(event: AgentEvent): void {
    const { briefing, workerId } = this.assignment;
    const { history, workers } = this.#step;
    this.#lastOutputAt = Date.now();
    switch (event.type) {
      case "launched":
        this.assignment.onLaunch?.(event);
        break;
      case "reply":
        this.reply = event.text || this.reply;
        this.#lastSpend = event.spend;
        if (this.assignment.role === "main") history.lastSpend = event.spend;
        this.#charge(event.spend);
        history.noteQuiet(this.#requestedAt, event.at);
        if (event.ok && this.#step.goal.streaks.providerFaults > 0)
          this.#step.record((goal) => counted(goal, { providerFaults: 0 }));
        break;
      case "upkeep":
        this.#charge(event.spend);
        break;
      case "toolStart":
        this.#tools.push(event.name);
        break;
      case "toolEnd":
        this.#toolEnded(event);
        break;
      case "toolRecord":
        if (briefing && this.assignment.reportTool === "update_goal") history.recordCall(event.text);
        break;
      case "dialog":
        this.#setDialog(event.open, event.title);
        break;
      case "compacted":
        briefing?.compacted(event.kept);
        // Reading again what the summary dropped is not going in circles.
        this.#calls = new RecentSet(10_000);
        break;
    }
    if (event.type === "toolStart" || event.type === "toolEnd") markBusy(this.#step);
    if (workerId) workers.touch(workerId, this.currentTool);
  }

  #isOver(): boolean {
    return this.#abort.signal.aborted || this.report !== undefined || this.#botchedReport || this.wasRefused;
  }

  #charge(spend: Spend): void {
    const { role, workerId } = this.assignment;
    this.spend = addSpend(this.spend, spend);
    if (workerId) this.#step.workers.charge(workerId, billed(spend), 0);
    else this.#step.record((goal) => charged(goal, role, billed(spend)));
  }

  #toolEnded({ name, fingerprint, ok, report }: Extract<AgentEvent, { type: "toolEnd" }>): void {
    const { briefing, reportTool } = this.assignment;
    const index = this.#tools.indexOf(name);
    if (index >= 0) this.#tools.splice(index, 1);
    if (name === reportTool && ok) this.report ??= report;
    // Those who only give an answer get their one retry from the caller.
    if (name === reportTool && !ok && reportTool !== "update_goal") this.#botchedReport = true;
    this.#turn ??= "failed";
    if (!ok || GOAL_TOOLS.includes(name)) return;
    if (this.#calls.add(fingerprint)) this.#turn = "new";
    else if (this.#turn === "failed") this.#turn = "repeated";
    const { history } = this.#step;
    if (briefing) history.effort[history.seenCalls.add(fingerprint) ? "newCall" : "repeatedCall"] = true;
  }

  async #closeTurn(): Promise<void> {
    const turn = this.#turn;
    if (!turn) return;
    this.#turn = undefined;
    const stuck = this.#stuck;
    stuck.turns++;
    stuck.anySucceeded ||= turn === "repeated";
    // The same command may do new work each time. Looking at the files is slow, so only before acting.
    const isDecisive = stuck.turns === WARN_AFTER_STUCK_TURNS || stuck.turns === BLOCK_AFTER_STUCK_TURNS;
    const looks = turn !== "new" && isDecisive && stuck.anySucceeded;
    if (
      turn === "new" ||
      (looks && (await this.#step.history.changedAFile(this.#step, stuck.since).catch(() => false)))
    ) {
      this.#stuck = { turns: 0, since: Date.now(), warned: false, anySucceeded: false };
    }
  }

  #setDialog(open: boolean, title: string): void {
    if (open === this.#inDialog) return;
    this.#inDialog = open;
    if (this.#step.signal.aborted) return;
    this.#step.record((goal) => (open ? waiting(goal, "dialog", null, oneLine(title, 200) || null) : busy(goal)));
  }
}

const BUSY_MARGIN_MS = 1000;

/** Leaves word of how long the work may go on changing files, for whoever reopens the session after a crash. */
export function markBusy({ goal, runs, ports }: Step): void {
  if (!goal.protection && !goal.stages) return;
  const isWriting = goal.activity === "verifying" || [...runs].some((run) => run.currentTool);
  ports.store.markBusyUntil(Date.now() + (isWriting ? BUSY_MARGIN_MS : 0));
}
