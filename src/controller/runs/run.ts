import { because } from "../../goal/reasons.ts";
import { CUT_REPLY, hasUnreadSteer, isLastRequest, requestBarrier } from "../../goal/rules.ts";
import type { Role } from "../../goal/state.ts";
import { joined, type Message, paragraphs, prompt } from "../../prompts/index.ts";
import type { Running } from "../../protocol/types.ts";
import { oneLine } from "../../text/strings.ts";
import { StepInterrupted } from "../interruption.ts";
import type { AgentEvent, Prompt, ReportTool, RequestKind, RunEnd, Supervisor } from "../ports/agents.ts";
import type { Effort, Step, StepRun } from "../step.ts";
import type { Briefing } from "./briefing.ts";
import { markBusy } from "./busy-mark.ts";
import { noteForNextWorker } from "./cut-off-note.ts";
import { withImages } from "./images.ts";
import { LoopDetector } from "./loop-detector.ts";
import { Meter } from "./meter.ts";
import { Narrator } from "./narrator.ts";
import { RequestGate } from "./request-gate.ts";
import { type CutOff, Watchdog } from "./watchdog.ts";

export interface Assignment {
  role: Role;
  /** What hosts call it, such as `planner`. Default: its role. */
  title?: string | undefined;
  reportTool: ReportTool;
  /** Only those who work on the goal have one. Their calls are evidence, and they hear of steers and edits. */
  briefing?: Briefing | undefined;
  workerId?: string | undefined;
  timeoutSec?: number | undefined;
  onLaunch?(process: { pid: number | null; sessionFile: string | null }): void;
}

/** One agent's run, of any role. It hands the agent's events to the gate, the meter, the watchdog and the loop detector. */
export class Run implements Supervisor, StepRun {
  /** The input of its report tool, once it has called that. null if an answer was malformed. */
  report: unknown;
  /** Why the watchdog ended it. */
  cutOff: CutOff | undefined;
  isGoing = false;
  readonly assignment: Assignment;
  readonly meter: Meter;
  readonly gate: RequestGate;
  readonly #step: Step;
  readonly #abort = new AbortController();
  readonly #watchdog: Watchdog;
  readonly #loops: LoopDetector;
  readonly #narrator: Narrator;
  #text = "";
  #requestedAt = Infinity;
  #wasAskedToWrapUp = false;

  constructor(step: Step, assignment: Assignment) {
    const { role, workerId, timeoutSec, briefing } = assignment;
    this.#step = step;
    this.assignment = assignment;
    this.meter = new Meter(step, role, workerId);
    this.#watchdog = new Watchdog(role, timeoutSec);
    this.#loops = new LoopDetector(step, briefing !== undefined);
    this.#narrator = new Narrator(step, assignment.title ?? role, workerId);
    this.gate = new RequestGate(step, this.meter, this.#loops);
  }

  /** Its last text. Stops quote this, so it begins by saying if the reply was cut. */
  get reply(): string {
    return this.gate.lastReplyWasCut ? `[${CUT_REPLY}] ${this.#text}`.trim() : this.#text;
  }

  get currentTool(): string | null {
    return this.#watchdog.currentTool;
  }

  get running(): Running | undefined {
    return this.#watchdog.running;
  }

  get workerId(): string | undefined {
    return this.assignment.workerId;
  }

  get effort(): Effort {
    return this.#loops.effort;
  }

  /** Holds the run under the watchdog while it goes. */
  async watch(start: (signal: AbortSignal) => Promise<RunEnd>): Promise<RunEnd> {
    const { signal, runs } = this.#step;
    const cancel = (): void => this.#abort.abort();
    signal.throwIfAborted();
    signal.addEventListener("abort", cancel);
    runs.push(this);
    this.isGoing = true;
    try {
      return await start(this.#abort.signal);
    } finally {
      this.isGoing = false;
      signal.removeEventListener("abort", cancel);
      this.#showDialog(false, "");
      this.#narrator.finish();
    }
  }

  /** Throws whatever ends a step in the same way for every role. */
  assertUnhindered(end: RunEnd): void {
    this.#step.signal.throwIfAborted();
    if (this.gate.hasRefused) throw this.gate.refusal;
    if (end.kind === "aborted") throw new StepInterrupted({ kind: "stop", reason: because("aborted") });
    if (end.kind === "fault" && !this.cutOff) throw new StepInterrupted(end);
  }

  checkClock(now: number): void {
    if (this.cutOff) return;
    this.cutOff = this.#watchdog.cutOffAt(this.#step.goal, now);
    if (this.cutOff?.by === "limit") this.gate.shut(now);
    if (!this.cutOff) return;
    if (this.assignment.role === "worker" && this.assignment.briefing)
      this.warnNextWorker(noteForNextWorker(this.#step.goal, this.cutOff));
    this.#abort.abort();
  }

  async admit(kind: RequestKind): Promise<boolean> {
    this.#watchdog.askedToRequest();
    if (kind === "upkeep") return !this.#abort.signal.aborted && !requestBarrier(this.#step.goal, Date.now());
    // The report was made without that message, and what follows it is more work to verify.
    if (kind === "answer") this.report = undefined;
    await this.#loops.closeTurn();
    if (this.#isOver() || !this.gate.admit()) return false;
    this.#requestedAt = Date.now();
    return true;
  }

  async news(): Promise<Prompt | undefined> {
    await this.#loops.closeTurn();
    const { briefing } = this.assignment;
    if (!briefing || this.#isOver() || this.gate.objection()) return undefined;
    const turns = this.#loops.stuckTurns;
    const warning = this.#loops.takeWarning() && {
      text: briefing.warning("stuck", { turns }),
      summary: "going in circles",
    };
    const news = joined(briefing.news(this.#step.goal), warning, this.#delivered());
    return news && withImages(this.#step.ledger, news, briefing.takeImages(this.#step.goal));
  }

  /** The run's first prompt, which holds every steer and image so far. */
  opening(message: Message): Prompt {
    const { goal, ledger } = this.#step;
    const { briefing } = this.assignment;
    if (!briefing) return withImages(ledger, message, goal.images);
    return withImages(ledger, joined(message, this.#delivered()) ?? message, briefing.takeImages(goal));
  }

  observe(event: AgentEvent): void {
    const { briefing, workerId, reportTool } = this.assignment;
    const { history, workers, goal } = this.#step;
    switch (event.type) {
      case "launched":
        this.assignment.onLaunch?.(event);
        break;
      case "reply":
        if (event.ok) this.gate.lastReplyWasCut = event.isCut ?? false;
        this.#text = event.text || this.#text;
        this.meter.countReply(event.spend);
        history.noteQuiet(this.#requestedAt, event.at);
        if (event.ok && goal.streaks.providerFaults > 0) this.#step.record({ type: "providerAnswered" });
        break;
      case "upkeep":
        this.meter.charge(event.spend);
        break;
      case "toolEnd":
        if (event.name === reportTool && event.ok) this.report ??= event.report;
        // Those who only give an answer get their one retry from the caller.
        if (event.name === reportTool && !event.ok && reportTool !== "update_goal") this.report ??= null;
        break;
      case "toolRecord":
        if (briefing && reportTool === "update_goal") history.recordCall(event);
        break;
      case "dialog":
        this.#showDialog(event.open, event.title);
        break;
      case "compacted":
        briefing?.compacted(event.kept);
        break;
    }
    this.#watchdog.observe(event);
    this.#loops.observe(event);
    this.#narrator.observe(event);
    if (event.type === "toolStart" || event.type === "toolEnd") markBusy(this.#step);
    if (workerId) workers.touch(workerId, this.currentTool);
    // A subagent in the foreground has the id of the call that waits for it, and shows life through that call.
    for (const id of this.#watchdog.callIds) workers.touch(id, null);
  }

  /** A worker that is ended leaves no report, so the next one would make the same call. */
  warnNextWorker(note: string | undefined): void {
    if (note) this.#step.record({ type: "reported", text: paragraphs(note, this.reply || this.#step.goal.report) });
  }

  #isOver(): boolean {
    return this.#abort.signal.aborted || this.report !== undefined || this.gate.hasRefused;
  }

  /** Notes that the steers have reached a model. Returns the request to wrap up, if that is due. */
  #delivered(): Message | undefined {
    const { goal } = this.#step;
    if (hasUnreadSteer(goal)) this.#step.record({ type: "steersDelivered" });
    if (this.#wasAskedToWrapUp || !isLastRequest(goal, this.meter.lastReply)) return undefined;
    this.#wasAskedToWrapUp = true;
    return { text: prompt("wrap-up"), summary: "the budget is nearly spent" };
  }

  #showDialog(isOpen: boolean, title: string): void {
    if (isOpen === this.#watchdog.inDialog || this.#step.signal.aborted) return;
    const note = oneLine(title, 200) || null;
    this.#step.record(isOpen ? { type: "waitBegan", kind: "dialog", until: null, note } : { type: "waitEnded" });
  }
}
