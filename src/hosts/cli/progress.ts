// Follows a goal for a person, a log or a program.
import { createInterface } from "node:readline/promises";
import type { Dialog, DialogAnswer, Goal, GoalClient, Notification } from "../../../clients/typescript/index.ts";
import { createQueue } from "../../async/queue.ts";
import { budgetOf, createLog, criterionLines, describeGoal, stateOf } from "../../text/describe.ts";
import { oneLine, stripControls } from "../../text/strings.ts";
import { printJson } from "./output.ts";

const CLEAR_LINE = "\r\x1b[2K";
/** With wrapping off, the terminal cuts the live line at its edge, whatever its characters' widths. */
const unwrapped = (text: string): string => `\x1b[?7l${text}\x1b[?7h`;

export class Progress {
  readonly #isJson: boolean;
  readonly #isLive: boolean;
  readonly #linesOf = createLog();
  #goal: Goal | null = null;
  #tool: string | null = null;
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
      this.#print();
      if (this.#isLive) process.stdout.write(CLEAR_LINE);
    }
  }

  /** The verdict and its evidence. In JSON, the last event has said that already. */
  conclude(goal: Goal | null): void {
    if (!this.#isJson) console.log(`\n${describeGoal(goal)}`);
  }

  /** Asks on the terminal, one dialog at a time. undefined where there is nobody to ask. */
  get onDialog(): ((dialog: Dialog) => Promise<DialogAnswer>) | undefined {
    if (!this.#isLive || !process.stdin.isTTY) return undefined;
    return (dialog) => this.#inTurn(() => this.#ask(dialog));
  }

  async #ask({ method, title, message, options = [] }: Dialog): Promise<DialogAnswer> {
    this.#isAsking = true;
    const choices = options.map((option, index) => `${index + 1}. ${option}`);
    console.log(CLEAR_LINE + stripControls([title, message, ...choices].filter(Boolean).join("\n")));
    const terminal = createInterface({ input: process.stdin, output: process.stdout, terminal: false });
    process.stdin.unref();
    try {
      const typed = (await terminal.question(method === "confirm" ? "[y/N] " : "> ")).trim();
      if (method === "confirm") return { confirmed: /^y(es)?$/i.test(typed) };
      return { value: method === "select" ? options[Number(typed) - 1] : typed };
    } finally {
      terminal.close();
      this.#isAsking = false;
      this.#print();
    }
  }

  #print(): void {
    for (const line of this.#unprinted.splice(0)) console.log(this.#isLive ? CLEAR_LINE + line : line);
  }

  #show(event: Notification): void {
    if (this.#isJson) printJson(event);
    else if (event.method === "goal/progress") {
      this.#goal &&= { ...this.#goal, usage: event.params.usage };
      this.#tool = event.params.currentTool;
    } else if (event.method !== "session/changed") {
      if (event.method === "goal/updated") [this.#goal, this.#tool] = [event.params.goal, null];
      this.#unprinted.push(...this.#linesOf(event));
      if (!this.#isAsking) this.#print();
    }
    const goal = this.#goal;
    if (!this.#isLive || this.#isAsking || goal?.status !== "active") return;
    const criteria = criterionLines(goal);
    const met =
      criteria.length > 0 && `${criteria.filter(({ state }) => state === "met").length}/${criteria.length} met`;
    process.stdout.write(
      CLEAR_LINE +
        unwrapped(oneLine([stateOf(goal), this.#tool, met, budgetOf(goal)].filter(Boolean).join(" · "), 200)),
    );
  }
}
