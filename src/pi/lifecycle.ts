import { Condition } from "../async/condition.ts";
import type { ExtensionAPI, ExtensionContext } from "./api.ts";

/** Pi has no event for some of the ways in which it becomes idle. */
const POLL_MS = 50;
/** How long a session change may take between asking extensions and aborting the run. */
const REPLACEMENT_MS = 3000;

/** Where Pi's agent stands. A run here lasts through Pi's own retries and compaction. */
export class Lifecycle {
  readonly changes = new Condition(POLL_MS);
  /** Rises whenever the agent starts. */
  starts = 0;
  /** The last run was aborted. */
  aborted = false;
  /** Rises whenever Pi compacts by hand, which aborts a run without the user meaning to stop it. */
  manualCompactions = 0;
  protected readonly ctx: ExtensionContext;
  protected isRunning = false;
  #replacingUntil = 0;
  #isGone = false;

  constructor(pi: ExtensionAPI, ctx: ExtensionContext) {
    this.ctx = ctx;
    pi.on("agent_start", () => {
      this.starts++;
      this.isRunning = true;
      this.aborted = false;
      this.changed();
    });
    const replacing = (): void => {
      this.#replacingUntil = Date.now() + REPLACEMENT_MS;
    };
    pi.on("session_before_switch", replacing);
    pi.on("session_before_fork", replacing);
  }

  /** The session is over, and its context would throw. */
  dispose(): void {
    this.#isGone = true;
  }

  get isGone(): boolean {
    return this.#isGone;
  }

  get isBusy(): boolean {
    return !this.#isGone && (this.isRunning || !this.ctx.isIdle());
  }

  /** Pi is about to leave the session, unless an extension cancels that. */
  get isReplacing(): boolean {
    return Date.now() < this.#replacingUntil;
  }

  /** For a Pi whose events do not say why it compacts. */
  get isCompactingByHand(): boolean {
    return false;
  }

  abort(): void {
    this.ctx.abort();
  }

  /** A compaction was cancelled. */
  compactionEnded(): void {}

  /** Awaited before a request, until the events before it have arrived. False if it must not be sent. */
  async caughtUp(): Promise<boolean> {
    return true;
  }

  /** Wakes waiters after Pi has finished what it is in the middle of: a run started from a handler can deadlock. */
  protected changed(): void {
    setImmediate(() => this.changes.notify());
  }
}

export class CurrentLifecycle extends Lifecycle {
  constructor(pi: ExtensionAPI, ctx: ExtensionContext) {
    super(pi, ctx);
    pi.on("agent_settled", ({ aborted }) => {
      this.isRunning = false;
      this.aborted = aborted;
      this.changed();
    });
    const compacted = ({ reason }: { reason: string }): void => {
      if (reason === "manual") this.manualCompactions++;
      this.changed();
    };
    pi.on("session_compact", compacted);
    pi.on("session_compact_failed", compacted);
  }
}
