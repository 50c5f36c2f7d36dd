import type { AgentEvent, ChatObserver, MainAgent, RunEnd, Supervisor } from "../controller/ports/agents.ts";
import { faultKind } from "../goal/faults.ts";
import { prompt } from "../prompts/index.ts";
import { cacheWarmingMeter, type Reply, spendOf, watchActivity } from "./activity.ts";
import { type ExtensionAPI, type ExtensionContext, IS_LEGACY, MESSAGE_TYPE } from "./api.ts";
import { LegacyLifecycle } from "./legacy.ts";
import { CurrentLifecycle, type Lifecycle } from "./lifecycle.ts";
import { goalMessagesFrom } from "./session-tree.ts";

/** How long a prompt may take to start its run. */
const START_MS = 15_000;
const MOST_LOST_STARTS = 20;
/** How long a user's message is given to start its run before the goal goes ahead. */
const USER_START_MS = 500;
/** A tool may ignore its abort. The run is then left behind, with every request refused. */
const ABORT_MS = 5000;
const RUN_IDS = /[\da-f]{8}-[\da-f-]{27}/g;

/** A supervisor's hold on the agent. What Pi's handlers note here, `#drive` reads once Pi is idle. */
interface Lease {
  supervisor: Supervisor;
  signal: AbortSignal;
  reply?: Reply | undefined;
  /** The gate refused a request. */
  refused?: boolean;
  /** The gate ended the run so that it can start again with this. */
  restartWith?: string | undefined;
  /** A user's message broke into the work, so the model's next stop only answers that. */
  interjected?: boolean;
  /** The supervisor has left, and the lease stays only to refuse requests until the run ends. */
  abandonedAt?: number;
}

/** For sessions that exist only to run a job. */
const NO_CHAT: ChatObserver = {
  userSpoke: async () => false,
  runBegins: () => "",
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
  readonly #life: Lifecycle;
  readonly #mayRestart: boolean;
  readonly #posts: string[] = [];
  #lease: Lease | undefined;
  #incoming = { byUser: false, subagents: [] as string[] };
  /** Of the current run. One that began before this was loaded is taken for the user's. */
  #isUsersRun = true;
  #userSpoke = { at: 0, starts: 0 };
  #sentAsUser = false;
  /** Pi 0.73.1 applies other extensions' additions to the system prompt only for a user's message. */
  #needsUserMessage = IS_LEGACY;
  #lastRequestWasLeased = false;

  /** Without `mayRestart`, something else owns the run, and ending it ends the job. */
  constructor(pi: ExtensionAPI, ctx: ExtensionContext, { mayRestart }: { mayRestart: boolean }) {
    this.#pi = pi;
    this.#mayRestart = mayRestart;
    this.#life = IS_LEGACY ? new LegacyLifecycle(pi, ctx) : new CurrentLifecycle(pi, ctx);
    watchActivity(pi, ctx, {
      observe: (event) => this.#observe(event),
      replied: (reply) => this.#replied(reply),
      toolsEnded: () => this.#steerNews(),
    });
    this.#watchMessages();
    this.#watchUpkeep(ctx);
    pi.on("context", async (_, { signal }) => {
      if (!(await this.#mayRequest(signal))) this.#life.abort();
    });
  }

  get servesUser(): boolean {
    return this.#isUsersRun;
  }

  dispose(): void {
    this.#life.dispose();
  }

  async idle(signal: AbortSignal, timeoutMs = Infinity): Promise<void> {
    const life = this.#life;
    const userIsAhead = (): boolean =>
      life.starts === this.#userSpoke.starts && Date.now() < this.#userSpoke.at + USER_START_MS;
    await life.changes.until(() => (!life.isBusy && !userIsAhead()) || this.#isStuck(), timeoutMs, signal);
  }

  post(text: string): void {
    this.#posts.push(text);
    if (!this.#life.isBusy) this.#flushPosts();
    else void this.#life.changes.until(() => !this.#life.isBusy).then(() => this.#flushPosts());
  }

  async run(text: string | null, supervisor: Supervisor, signal: AbortSignal): Promise<RunEnd> {
    if (this.#isStuck()) return { kind: "crashed", error: "A tool ignored its abort and still holds Pi's agent." };
    const lease: Lease = { supervisor, signal };
    const life = this.#life;
    this.#lease = lease;
    this.#isUsersRun = false;
    const end = await this.#drive(lease, text);
    const release = (): void => {
      if (this.#lease === lease) this.#lease = undefined;
    };
    lease.abandonedAt = Date.now();
    if (!life.isBusy) release();
    else void life.changes.until(() => !life.isBusy).then(release);
    return end;
  }

  async #drive(lease: Lease, first: string | null): Promise<RunEnd> {
    const life = this.#life;
    const { signal } = lease;
    const isOutOfQuota = (): boolean => faultKind(lease.reply?.error ?? "") === "quota";
    for (let text = first, lostStarts = 0; !signal.aborted || text === null; ) {
      life.compactedByHand = false;
      if (text !== null && !(await this.#start(lease, text))) {
        if (++lostStarts < MOST_LOST_STARTS) continue;
        return { kind: "crashed", error: "Pi did not start the run." };
      }
      await life.changes.until(() => !life.isBusy || isOutOfQuota(), Infinity, signal);

      if (signal.aborted || isOutOfQuota()) await this.#abort();
      const { reply, restartWith, interjected } = lease;
      const fault: RunEnd | undefined =
        reply?.error === undefined ? undefined : { kind: "fault", error: reply.error, resetAt: reply.resetAt };
      if (fault && isOutOfQuota()) return fault;
      if (signal.aborted || lease.refused) break;
      if (!restartWith && life.aborted && !life.compactedByHand && !life.isReplacing) return { kind: "aborted" };
      if (!restartWith && !life.aborted && (fault || !interjected)) return fault ?? { kind: "ended" };
      if (!this.#mayRestart) break;
      await life.changes.until(() => !life.isReplacing, Infinity, signal);
      await this.idle(signal);
      text = restartWith ?? ((await lease.supervisor.news()) || prompt("continue"));
      Object.assign(lease, { reply: undefined, restartWith: undefined, interjected: false });
    }
    return { kind: "ended" };
  }

  /** Waits for the start even after an abort, so that the gate is still there to refuse the run. */
  async #start({ signal }: Lease, text: string): Promise<boolean> {
    const life = this.#life;
    const { starts } = life;
    const hasStarted = (): boolean => life.starts > starts;
    this.#flushPosts();
    this.#sentAsUser = this.#needsUserMessage;
    this.#needsUserMessage = false;
    if (this.#sentAsUser) this.#pi.sendUserMessage(text, { deliverAs: "followUp" });
    else this.#pi.sendMessage({ customType: MESSAGE_TYPE, content: text, display: true }, { triggerTurn: true });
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
    const { byUser, subagents } = this.#incoming;
    this.#incoming = { byUser: false, subagents: [] };
    this.#isUsersRun ||= byUser;
    if (!this.#lease && !this.chatObserver.beforeRequest({ byUser: this.#isUsersRun, subagents })) return false;
    const lease = this.#lease;
    this.#lastRequestWasLeased = lease !== undefined;
    if (!lease) return true;
    lease.interjected ||= byUser && (lease.reply?.callsTools ?? true);
    if (this.#mayRestart && !byUser && !lease.signal.aborted) {
      // News that missed the steering queue. It is sent as a prompt, because the context is only ever appended to.
      lease.restartWith = (await lease.supervisor.news()) || (isCaughtUp ? undefined : prompt("continue"));
      if (lease.restartWith) return false;
    }
    const isUsers = byUser && this.chatObserver !== NO_CHAT && !lease.signal.aborted;
    if (await lease.supervisor.admit(isUsers ? "answer" : "turn")) return true;
    lease.refused = true;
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
    if (reply.callsTools && !this.#lease) this.chatObserver.usesTools();
    const lease = this.#lease;
    if (!lease) return;
    lease.reply = reply;
    if (reply.callsTools) lease.interjected = false;
  }

  /** Only where a request is sure to follow, so that nothing stays behind in Pi's queue. */
  async #steerNews(): Promise<void> {
    const content = await this.#lease?.supervisor.news();
    if (content) this.#pi.sendMessage({ customType: MESSAGE_TYPE, content, display: true }, { deliverAs: "steer" });
  }

  #flushPosts(): void {
    for (const content of this.#life.isGone ? [] : this.#posts.splice(0)) {
      this.#pi.sendMessage({ customType: MESSAGE_TYPE, content, display: true }, { triggerTurn: false });
    }
  }

  #watchMessages(): void {
    const pi = this.#pi;
    pi.on("input", async ({ source, text }) => {
      if (source === "extension") return undefined;
      const noteTime = (): void => {
        this.#userSpoke = { at: Date.now(), starts: this.#life.starts };
      };
      if (!this.#life.isBusy) noteTime();
      const waiting = setInterval(noteTime, USER_START_MS / 2);
      const isTaken = await this.chatObserver.userSpoke(text).finally(() => clearInterval(waiting));
      return isTaken ? { action: "handled" } : undefined;
    });
    pi.on("before_agent_start", () => {
      this.#needsUserMessage = this.#isUsersRun = false;
      const content = this.#lease ? "" : this.chatObserver.runBegins();
      return content ? { message: { customType: MESSAGE_TYPE, content, display: true } } : undefined;
    });
    pi.on("message_start", ({ message }) => {
      if (message.role === "user") {
        this.#incoming.byUser ||= !this.#sentAsUser;
        this.#sentAsUser = false;
      } else if (message.role === "custom" && message.customType.startsWith("subagent")) {
        this.#incoming.subagents.push(...(JSON.stringify(message).match(RUN_IDS) ?? []));
      }
    });
  }

  /** Compaction and cache warming: requests that are paid for, but are not turns. */
  #watchUpkeep(ctx: ExtensionContext): void {
    const pi = this.#pi;
    pi.on("session_before_compact", async ({ reason }) => {
      const lease = this.#lease;
      if (!lease || reason === "manual" || this.#life.compactedByHand || (await lease.supervisor.admit("upkeep")))
        return undefined;
      this.#life.compactionEnded();
      return { cancel: true };
    });
    pi.on("session_compact", async ({ compactionEntry, reason, willRetry }) => {
      this.#observe({ type: "upkeep", spend: spendOf(compactionEntry.usage) });
      this.#observe({ type: "compacted", kept: goalMessagesFrom(ctx, compactionEntry.firstKeptEntryId) });
      const reply = this.#lease?.reply;
      if (!IS_LEGACY && reason !== "manual" && (willRetry || (reply?.callsTools ?? true))) await this.#steerNews();
    });
    if (IS_LEGACY) return;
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
        (!this.#lastRequestWasLeased || this.chatObserver.mayWarmCache());
      return isAllowed ? undefined : { action: "stop" };
    });
  }
}
