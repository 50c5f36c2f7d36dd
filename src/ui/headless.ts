// Print and JSON mode: Pi would exit after its prompt, so the goal holds it.
import { writeSync } from "node:fs";
import { withoutHidden } from "../goal/hidden.ts";
import { isActive } from "../goal/state.ts";
import { type ExtensionAPI, type ExtensionContext, modeOf } from "../pi/api.ts";
import { exitCodeOf } from "../protocol/exit-codes.ts";
import { stateOf } from "../text/describe.ts";
import { stripControls } from "../text/strings.ts";
import type { Controller } from "./context.ts";

const SIGNALS = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 } as const;
const RELAYED = [
  "agent_start",
  "agent_end",
  "message_start",
  "message_end",
  "tool_execution_start",
  "tool_execution_end",
];

/** Pi sends an extension's process.stdout to stderr. */
function print(text: string): void {
  for (let rest = Buffer.from(`${text}\n`); rest.length > 0; ) {
    try {
      rest = rest.subarray(writeSync(1, rest));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") return;
    }
  }
}

export class Headless {
  readonly #pi: ExtensionAPI;
  readonly #session: Controller;
  readonly #isJson: boolean;
  /** A goal that only lay in the session does not decide the exit code. */
  #wasWorkedOn = false;
  #exitCode: number | undefined;

  constructor(pi: ExtensionAPI, ctx: ExtensionContext, session: Controller & { close(): Promise<void> }) {
    this.#pi = pi;
    this.#session = session;
    this.#isJson = modeOf(ctx) === "json";
    const { engine } = session;
    engine.ledger.subscribe(() => {
      this.#wasWorkedOn ||= isActive(engine.ledger.goal);
    });
    for (const [signal, code] of Object.entries(SIGNALS)) {
      process.prependListener(signal as NodeJS.Signals, () => {
        this.#exitCode = code;
        void session.close().finally(() => process.exit(code));
      });
    }
    // Pi sets its own code last, and takes a refused request for a failure.
    process.on("exit", () => {
      if (this.#exitCode !== undefined) process.exitCode = this.#exitCode;
    });
  }

  fail(exitCode: number): void {
    this.#exitCode = exitCode;
  }

  /** Resolves once the goal is not active. */
  async hold(): Promise<void> {
    const { call, engine } = this.#session;
    if (engine.loop) await call("goal/wait", {}).catch(() => {});
  }

  /** For a goal that no command holds Pi for, such as the model's. By now Pi has stopped printing events. */
  async finishBeforeExit(): Promise<void> {
    if (!this.#session.engine.loop) return;
    const on = this.#pi.on as (event: string, handler: (event: unknown) => void) => void;
    if (this.#isJson) for (const name of RELAYED) on(name, (event) => print(JSON.stringify(event)));
    await this.hold();
  }

  report(): void {
    const stored = this.#session.engine.ledger.view();
    if (!stored || !this.#wasWorkedOn) return;
    const goal = withoutHidden(stored);
    if (!this.#isJson && goal.outcome) print(stripControls(goal.outcome.summary));
    process.stderr.write(stripControls(`Goal ${stateOf(goal)}: ${goal.reason?.message}\n`));
    this.#exitCode ??= exitCodeOf(goal);
  }
}
