import type { AgentEvent, ChatObserver, MainAgent, Prompt, RunEnd, Supervisor } from "../controller/ports/agents.ts";
import { goOn, type Message } from "../prompts/index.ts";
import { type Reply, watchActivity } from "./activity.ts";
import { type ExtensionAPI, type ExtensionContext, IS_LEGACY } from "./api.ts";
import type { Asker } from "./dialogs.ts";
import { endOf, isAtWork, type RunEvent, type RunState, reduceRun } from "./lease.ts";
import { LegacyLifecycle } from "./legacy.ts";
import { CurrentLifecycle, type Lifecycle } from "./lifecycle.ts";
import { Prompts } from "./prompts.ts";
import { hasReportTool } from "./readiness.ts";
import { goalMessagesFrom } from "./session-tree.ts";
import { cacheWarmingMeter, compactionSpend, watchCutSummaries } from "./spend.ts";

/** How long a prompt may take to start its run. */
const START_MS = 15_000;
const MOST_LOST_STARTS = 20;
/** A tool may ignore its abort. The run is then left behind, with every request refused. */
const ABORT_MS = 5000;

/** A supervisor's hold on the agent. */
interface Lease {
  supervisor: Supervisor;
  signal: AbortSignal;
  state: RunState;
  /** The supervisor has left, and the lease stays only to refuse requests until the run ends. */
  abandonedAt?: number;
}

/** For sessions that exist only to run a job. */
const NO_CHAT: ChatObserver = {
  userSpoke: async () => false,
  runBegins: () => undefined,
  beforeRequest: () => false,
  usesTools() {},
  spent() {},
  compacted() {},
  mayWarmCache: () => false,
};

/** Drives the agent of the Pi session that it is loaded in: the main agent, or a worker's. */
export class PiAgent implements MainAgent {
  chatObserver = NO_CHAT;
  readonly #pi: ExtensionAPI;
  readonly #ctx: ExtensionContext;
  readonly #life: Lifecycle;
  readonly #prompts: Prompts;
  readonly #mayRestart: boolean;
  #lease: Lease | undefined;
  /** Whose request the provider's cache holds. */
  #lastRequestBy: "goal" | "user" = "user";

  /** Without `mayRestart`, something else owns the run, and ending it ends the job. */
  constructor(pi: ExtensionAPI, ctx: ExtensionContext, { mayRestart }: { mayRestart: boolean }) {
    this.#pi = pi;
    this.#ctx = ctx;
    this.#mayRestart = mayRestart;
    this.#life = IS_LEGACY ? new LegacyLifecycle(pi, ctx) : new CurrentLifecycle(pi, ctx);
    watchActivity(pi, ctx, {
      observe: (event) => this.#observe(event),
      replied: (reply) => this.#replied(reply),
      toolsEnded: () => this.#steerNews(),
      isSupervised: () => this.#lease !== undefined,
      followsSubagents: () => this.chatObserver !== NO_CHAT,
    });
    this.#prompts = new Prompts(pi, ctx, this.#life, {
      userSpoke: (text, images) => this.chatObserver.userSpoke(text, images),
      runBegins: () => (this.#lease ? undefined : this.chatObserver.runBegins()),
    });
    this.#watchUpkeep(pi, ctx);
    pi.on("context", async (_, { signal }) => {
      if (!(await this.#mayRequest(signal))) this.#life.abort();
    });
  }

  get servesUser(): boolean {
    return this.#prompts.run.servesUser;
  }

  get lacksReportTool(): boolean {
    return !hasReportTool(this.#pi);
  }

  /** The run that is going, if it is a goal's. Both a pause and Pi's own abort end its dialogs. */
  get asker(): Asker | undefined {
    if (!this.#lease) return undefined;
    const { supervisor, signal } = this.#lease;
    const runSignal = this.#ctx.signal;
    return { supervisor, signal: runSignal ? AbortSignal.any([signal, runSignal]) : signal };
  }

  dispose(): void {
    this.#life.dispose();
  }

  async idle(signal: AbortSignal, timeoutMs = Infinity): Promise<void> {
    const life = this.#life;
    await life.changes.until(() => (!life.isBusy && !this.#prompts.isUserAhead) || this.#isStuck(), timeoutMs, signal);
  }

  post(message: Message): void {
    this.#prompts.post(message);
  }

  async run(first: Prompt | null, supervisor: Supervisor, signal: AbortSignal): Promise<RunEnd> {
    if (this.#isStuck()) return { kind: "crashed", error: "A tool ignored its abort and still holds Pi's agent." };
    const lease: Lease = { supervisor, signal, state: {} };
    const life = this.#life;
    this.#lease = lease;
    this.#prompts.claimRun();
    const end = await this.#drive(lease, first);
    const release = (): void => {
      if (this.#lease === lease) this.#lease = undefined;
    };
    lease.abandonedAt = Date.now();
    if (!life.isBusy) release();
    else void life.changes.until(() => !life.isBusy).then(release);
    return end;
  }

  async #drive(lease: Lease, first: Prompt | null): Promise<RunEnd> {
    const life = this.#life;
    const { signal } = lease;
    for (let message = first, lostStarts = 0; !signal.aborted || message === null; ) {
      const { manualCompactions } = life;
      if (message && !(await this.#start(lease, message))) {
        if (++lostStarts < MOST_LOST_STARTS) continue;
        return { kind: "crashed", error: "Pi did not start the run." };
      }
      await life.changes.until(() => !life.isBusy, Infinity, signal);
      if (signal.aborted) await this.#abort();

      const aborter = life.manualCompactions > manualCompactions || life.isReplacing ? "pi" : "user";
      const { state } = lease;
      const end = endOf(state, signal.aborted ? "supervisor" : life.aborted ? aborter : undefined);
      if (end || !this.#mayRestart) return end ?? { kind: "ended" };

      await life.changes.until(() => !life.isReplacing, Infinity, signal);
      await this.idle(signal);
      message = state.gate?.kind === "restart" ? state.gate.message : ((await lease.supervisor.news()) ?? goOn());
      lease.state = {};
    }
    return { kind: "ended" };
  }

  /** Waits for the start even after an abort, so that the gate is still there to refuse the run. */
  async #start({ signal }: Lease, message: Prompt): Promise<boolean> {
    const life = this.#life;
    const { starts } = life;
    const hasStarted = (): boolean => life.starts > starts;
    this.#prompts.startRun(message);
    // Pi may compact first, which takes as long as it takes.
    while (!(await life.changes.until(hasStarted, START_MS, signal)) && !signal.aborted && life.isBusy);
    if (!hasStarted() && signal.aborted) {
      life.abort();
      await life.changes.until(hasStarted, ABORT_MS);
    }
    return hasStarted() || signal.aborted;
  }

  async #abort(): Promise<void> {
    const life = this.#life;
    // Again each time, since Pi may move on to a retry or a compaction.
    await life.changes.until(() => {
      if (life.isBusy) life.abort();
      return !life.isBusy;
    }, ABORT_MS);
  }

  /** The gate. Pi awaits it before every request, and sends none after an abort. */
  async #mayRequest(runSignal: AbortSignal | undefined): Promise<boolean> {
    const isCaughtUp = await this.#life.caughtUp();
    if (runSignal?.aborted) return true;
    const { byUser, ...origin } = this.#prompts.takeOrigin();
    if (!this.#lease && !this.chatObserver.beforeRequest({ ...origin, byUser: this.servesUser })) return false;
    const lease = this.#lease;
    this.#lastRequestBy = lease ? "goal" : "user";
    if (!lease) return true;
    if (byUser) note(lease, { type: "userBrokeIn" });
    else if (this.#mayRestart && !lease.signal.aborted) {
      // News that missed the steering queue. It is sent as a prompt, because the context is only ever appended to.
      const message = (await lease.supervisor.news()) ?? (isCaughtUp ? undefined : goOn());
      if (message) {
        note(lease, { type: "restarting", message });
        return false;
      }
    }
    const isUsers = byUser && this.chatObserver !== NO_CHAT && !lease.signal.aborted;
    if (await lease.supervisor.admit(isUsers ? "answer" : "turn")) return true;
    note(lease, { type: "refused" });
    // The user still gets their reply, but the run goes no further.
    return isUsers;
  }

  #isStuck(): boolean {
    return Date.now() - (this.#lease?.abandonedAt ?? Infinity) > ABORT_MS;
  }

  #observe(event: AgentEvent): void {
    const lease = this.#lease;
    if (lease) lease.supervisor.observe(event);
    else if (event.type === "reply" || event.type === "upkeep") this.chatObserver.spent(event.spend);
    else if (event.type === "compacted") this.chatObserver.compacted(event.kept);
  }

  #replied(reply: Reply): void {
    if (reply.callsTools && !this.#lease) this.chatObserver.usesTools(this.#prompts.run);
    if (this.#lease) note(this.#lease, { type: "replied", reply });
  }

  async #steerNews(): Promise<void> {
    const news = await this.#lease?.supervisor.news();
    if (news) this.#prompts.steer(news);
  }

  /** Compaction and cache warming: requests that are paid for, but are not turns. */
  #watchUpkeep(pi: ExtensionAPI, ctx: ExtensionContext): void {
    pi.on("session_before_compact", async ({ reason }) => {
      const lease = this.#lease;
      const isByHand = reason === "manual" || this.#life.isCompactingByHand;
      if (!lease || isByHand || (await lease.supervisor.admit("upkeep"))) return undefined;
      this.#life.compactionEnded();
      return { cancel: true };
    });
    pi.on("session_compact", async ({ compactionEntry, reason, willRetry }) => {
      this.#observe({ type: "upkeep", spend: compactionSpend(ctx, compactionEntry) });
      this.#observe({ type: "compacted", kept: goalMessagesFrom(ctx, compactionEntry.firstKeptEntryId) });
      if (!IS_LEGACY && reason !== "manual" && (willRetry || isAtWork(this.#lease?.state ?? {})))
        await this.#steerNews();
    });
    if (IS_LEGACY) return;
    watchCutSummaries(pi, ctx, (spend) => this.#observe({ type: "upkeep", spend }));
    const warmingSpend = cacheWarmingMeter(ctx);
    const countWarming = (): void => {
      const spend = warmingSpend();
      if (spend) this.#observe({ type: "upkeep", spend });
    };
    pi.on("turn_start", countWarming);
    pi.on("cache_warming_decision", async () => {
      countWarming();
      const isAllowed =
        (await this.#lease?.supervisor.admit("upkeep")) ??
        (this.#lastRequestBy === "user" || this.chatObserver.mayWarmCache());
      return isAllowed ? undefined : { action: "stop" };
    });
  }
}

function note(lease: Lease, event: RunEvent): void {
  lease.state = reduceRun(lease.state, event);
}
