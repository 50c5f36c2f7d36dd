// Pi 0.73.1 tells extensions less, and later, than the current line. This works out the rest.
import { type ExtensionAPI, type ExtensionContext, type ExtensionUIContext, piSettings } from "./api.ts";
import { Lifecycle } from "./lifecycle.ts";
import { piVerdictOn } from "./provider-faults.ts";

/** A failed compaction raises no event. After this long a run is tried, and `caughtUp` holds it if that was too soon. */
const COMPACTION_MS = 10_000;
/** A run that is over with no agent_end for this long was cut off by a compaction by hand. */
const LOST_END_MS = 2000;
/** Pi goes on by itself 100 ms after a compaction. */
const AFTER_COMPACTION_MS = 300;
const RETRY_SLACK_MS = 1000;

export class LegacyLifecycle extends Lifecycle {
  #signal: AbortSignal | undefined;
  #idleSince: number | undefined;
  #isEnding = false;
  #isTurnOpen: boolean;
  #errorsInARow = 0;
  /** The time by which Pi's own retry will have begun. */
  #retry: { by: number } | undefined;
  #compactingUntil = 0;
  #compactions = 0;
  /** The number of the last start whose run a compaction by hand cut off. */
  #lostStart: number | undefined;

  constructor(pi: ExtensionAPI, ctx: ExtensionContext) {
    super(pi, ctx);
    this.#isTurnOpen = this.isRunning = !ctx.isIdle();
    this.#signal = ctx.signal;
    pi.on("agent_start", () => {
      this.#retry = this.#idleSince = undefined;
      this.#compactingUntil = 0;
    });
    pi.on("turn_start", () => {
      this.#isTurnOpen = true;
      this.changed();
    });
    pi.on("agent_end", ({ messages }) => {
      const replies = messages.filter((message) => message.role === "assistant");
      const last = replies.at(-1);
      this.aborted = this.#signal?.aborted || last?.stopReason === "aborted";
      if (replies.some(({ stopReason }) => stopReason !== "error")) this.#errorsInARow = 0;
      if (last?.stopReason === "error") this.#expectRetry(pi, piVerdictOn(last) === "retry");
      this.isRunning = this.#isTurnOpen = false;
      // Pi decides on a retry or a compaction only after this event.
      this.#isEnding = true;
      setImmediate(() => {
        this.#isEnding = false;
        this.changes.notify();
      });
    });
    pi.on("session_before_compact", ({ signal }) => {
      if (this.isRunning || this.#retry) this.#loseRun();
      this.#compactingUntil = Date.now() + COMPACTION_MS;
      signal.addEventListener("abort", () => this.compactionEnded());
    });
    pi.on("session_compact", () => {
      this.#compactions++;
      this.#compactingUntil = Date.now() + AFTER_COMPACTION_MS;
    });
  }

  override get isBusy(): boolean {
    if (this.isGone) return false;
    const now = Date.now();
    this.#idleSince = this.isRunning && this.ctx.isIdle() ? (this.#idleSince ?? now) : undefined;
    if (now - (this.#idleSince ?? now) >= LOST_END_MS) this.#loseRun();
    if (this.#retry && now >= this.#retry.by) {
      // An abort during the back-off shows only in that the retry never comes.
      this.aborted = true;
      this.#retry = undefined;
      this.#errorsInARow = 0;
    }
    return super.isBusy || this.#isEnding || this.#retry !== undefined || now < this.#compactingUntil;
  }

  override get isCompactingByHand(): boolean {
    return this.#lostStart === this.starts;
  }

  override abort(): void {
    super.abort();
    if (this.#isEnding) return;
    if (this.#retry) this.#errorsInARow = 0;
    this.#retry = undefined;
  }

  override compactionEnded(): void {
    this.#compactingUntil = 0;
  }

  /** Events reach extensions through a queue, which a compaction holds up and a request does not wait for. */
  override async caughtUp(): Promise<boolean> {
    this.#signal = this.ctx.signal;
    const compactions = this.#compactions;
    await new Promise(setImmediate);
    const hasArrived = await this.changes.until(() => this.#isTurnOpen, COMPACTION_MS, this.#signal);
    this.#isTurnOpen = false;
    return hasArrived && compactions === this.#compactions;
  }

  #expectRetry(pi: ExtensionAPI, isRetryable: boolean): void {
    const { enabled = true, maxRetries = 3, baseDelayMs = 2000 } = piSettings(pi, this.ctx.cwd).retry ?? {};
    if (enabled && isRetryable && this.#errorsInARow < maxRetries) {
      this.#retry = { by: Date.now() + baseDelayMs * 2 ** this.#errorsInARow++ + RETRY_SLACK_MS };
    } else this.#errorsInARow = 0;
  }

  #loseRun(): void {
    this.isRunning = this.#isTurnOpen = false;
    this.#retry = this.#idleSince = undefined;
    this.aborted = true;
    this.manualCompactions++;
    this.#lostStart = this.starts;
  }
}

/** OpenAI's Responses format ends a cut reply with an event that is not read, so the reply has no `toolUse` and no usage. */
export function wasCutUnnoticed(reply: {
  api: string;
  stopReason: string;
  usage: { totalTokens: number };
  content: { type: string }[];
}): boolean {
  const callsTools = reply.content.some(({ type }) => type === "toolCall");
  return reply.api.endsWith("responses") && reply.stopReason === "stop" && callsTools && reply.usage.totalTokens === 0;
}

/** There are no events for dialogs, but all extensions share one `ui` object. */
export function watchLegacyDialogs(ui: ExtensionUIContext, onChange: (open: boolean, title: string) => void): void {
  let open = 0;
  for (const kind of ["select", "confirm", "input", "editor", "custom"] as const) {
    const show = ui[kind] as (...args: unknown[]) => Promise<unknown>;
    const watched = async (...args: unknown[]): Promise<unknown> => {
      if (open++ === 0) onChange(true, typeof args[0] === "string" ? args[0] : "");
      try {
        return await show.apply(ui, args);
      } finally {
        if (--open === 0) onChange(false, "");
      }
    };
    Object.assign(ui, { [kind]: watched });
  }
}
