// Follows a goal for a person, a log or a program.
import { createInterface } from "node:readline/promises";
import type {
  Dialog,
  DialogAnswer,
  DialogHandler,
  Goal,
  GoalClient,
  Notification,
  Running,
} from "../../../clients/typescript/index.ts";
import { createQueue } from "../../async/queue.ts";
import { budgetOf, createLog, criterionLines, describeRunningWork, stateOf } from "../../text/describe.ts";
import { tallyOf, tasksOf } from "../../text/describe-tasks.ts";
import { terminalNotification } from "../../text/notification.ts";
import { oneLine, stripControls } from "../../text/strings.ts";
import { describeEnding, type Ending } from "./ending.ts";
import { printJson } from "./output.ts";

const CLEAR_LINE = "\r\x1b[2K";
/** With wrapping off, the terminal cuts the live line at its edge, whatever its characters' widths. */
const unwrapped = (text: string): string => `\x1b[?7l${text}\x1b[?7h`;

const TICK_MS = 1000;
/** A log has no live line, so it names what runs once that has taken this long, and again each time the wait doubles. */
const FIRST_MENTION_MS = 5000;

export class Progress {
  readonly #isJson: boolean;
  readonly #isLive: boolean;
  readonly #linesOf = createLog();
  #goal: Goal | null = null;
  #running: Running | null = null;
  #mentionAfterMs = FIRST_MENTION_MS;
  readonly #inTurn = createQueue();
  #isAsking = false;
  /** Lines wait while a question is on the screen. */
  readonly #unprinted: string[] = [];

  constructor(isJson = false) {
    this.#isJson = isJson;
    this.#isLive = !isJson && process.stdout.isTTY && process.env.TERM !== "dumb";
  }

  /** Shows the events after `after` until the goal has stopped, and resolves with it. */
  async follow(client: GoalClient, after: number): Promise<Goal | null> {
    const events = client.events({ after });
    const { goal: first, seq } = await client.get();
    this.#goal = first;
    const ticker = setInterval(() => this.#showWhatRuns(), TICK_MS);
    try {
      if (first?.status !== "active" && after >= seq) return first;
      for await (const event of events) {
        this.#show(event);
        const isCurrent =
          event.method === "session/changed" || (event.method === "goal/updated" && event.params.seq >= seq);
        if (isCurrent && event.params.goal?.status !== "active") return event.params.goal;
        if (first?.status !== "active" && "seq" in event.params && event.params.seq >= seq) return first;
      }
      return this.#goal;
    } finally {
      clearInterval(ticker);
      this.#print();
      if (this.#isLive) process.stdout.write(CLEAR_LINE);
      const { status, reason } = this.#goal ?? {};
      // Whoever asked for the pause knows of it.
      if (first?.status === "active" && status && reason && reason.code !== "requested")
        this.#notify(`Goal ${status.replace("_", " ")}`, reason.message);
    }
  }

  /** In JSON, the last event has said it all already. */
  conclude(goal: Goal | null, ending: Ending): void {
    if (!this.#isJson) console.log(`\n${describeEnding(goal, ending)}`);
  }

  /** Asks on the terminal, one dialog at a time. undefined where there is nobody to ask. */
  get onDialog(): DialogHandler | undefined {
    if (!this.#isLive || !process.stdin.isTTY) return undefined;
    return (dialog, { signal }) => this.#inTurn(() => this.#ask(dialog, signal));
  }

  async #ask({ method, title, message, options = [] }: Dialog, signal: AbortSignal): Promise<DialogAnswer | undefined> {
    if (signal.aborted) return undefined;
    this.#isAsking = true;
    this.#notify("The goal asks", title);
    const choices = options.map((option, index) => `${index + 1}. ${option}`);
    console.log(CLEAR_LINE + stripControls([title, message, ...choices].filter(Boolean).join("\n")));
    const terminal = createInterface({ input: process.stdin, output: process.stdout, terminal: false });
    process.stdin.unref();
    try {
      const typed = (await terminal.question(method === "confirm" ? "[y/N] " : "> ", { signal })).trim();
      if (method === "confirm") return { confirmed: /^y(es)?$/i.test(typed) };
      return { value: method === "select" ? options[Number(typed) - 1] : typed };
    } catch (error) {
      if (!signal.aborted) throw error;
      console.log(`${CLEAR_LINE}The question was withdrawn.`);
      return undefined;
    } finally {
      terminal.close();
      this.#isAsking = false;
      this.#print();
    }
  }

  /** Standard error is the terminal even when the output goes to a file. */
  #notify(title: string, body: string): void {
    if (process.stderr.isTTY) process.stderr.write(terminalNotification(title, body, process.env));
  }

  #print(): void {
    for (const line of this.#unprinted.splice(0)) console.log(this.#isLive ? CLEAR_LINE + line : line);
  }

  #show(event: Notification): void {
    if (event.method === "goal/updated") this.#goal = event.params.goal;
    if (this.#isJson) printJson(event);
    else if (event.method === "goal/progress") {
      this.#goal &&= { ...this.#goal, usage: event.params.usage };
      const running = event.params.running ?? null;
      if (running?.since !== this.#running?.since) this.#mentionAfterMs = FIRST_MENTION_MS;
      this.#running = running;
    } else if (event.method !== "session/changed" && event.method !== "goal/activity") {
      this.#unprinted.push(...this.#linesOf(event));
      if (!this.#isAsking) this.#print();
    }
    if (this.#isLive) this.#showWhatRuns();
  }

  #showWhatRuns(): void {
    const goal = this.#goal;
    if (this.#isJson || this.#isAsking || goal?.status !== "active") return;
    const running = this.#running && describeRunningWork(this.#running);
    if (!this.#isLive) {
      const tookMs = this.#running ? Date.now() - Date.parse(this.#running.since) : 0;
      if (tookMs < this.#mentionAfterMs) return;
      this.#mentionAfterMs = tookMs * 2;
      console.log(`running ${running}`);
      return;
    }
    const criteria = criterionLines(goal);
    const met =
      criteria.length > 0 && `${criteria.filter(({ state }) => state === "met").length}/${criteria.length} met`;
    const tasks = tasksOf(goal);
    const parts = [stateOf(goal), running, tasks.length > 0 ? tallyOf(tasks) : met, budgetOf(goal)];
    process.stdout.write(CLEAR_LINE + unwrapped(oneLine(parts.filter(Boolean).join(" · "), 200)));
  }
}
