// A client of a goal on Temporal, so that goalctl's commands run on it as they do on a local one.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { ConnectionError, GoalClient } from "../../../clients/typescript/index.ts";
import { Condition } from "../../async/condition.ts";
import { GoalError, messageOf } from "../../protocol/errors.ts";
import { PACKAGE } from "../../protocol/package.ts";
import type {
  AcceptParams,
  AcceptResult,
  Call,
  GetResult,
  MethodName,
  Notification,
  Params,
} from "../../protocol/types.ts";
import { validating } from "../../protocol/validate.ts";
import { createEndpoint } from "../../rpc/endpoint.ts";
import { notificationText } from "../../rpc/subscriber.ts";
import { stripControls } from "../../text/strings.ts";
import type { GoalCommand } from "./contract.ts";
import type { Mirror } from "./mirror.ts";
import { acceptedAgain, keepReceipt } from "./receipts.ts";
import { review } from "./review.ts";
import { describeKept, withKeptFiles } from "./views.ts";

const LOOK_MS = 500;
const PATIENCE_MS = 5000;

class Link {
  receive = (_: string): void => {};
  readonly #mirror: Mirror;
  readonly #cwd: string;
  readonly #changes = new Condition();
  readonly #closing = new AbortController();
  #lastSaid: string | undefined;
  #queuedSince = Date.now();

  constructor(mirror: Mirror, cwd: string) {
    this.#mirror = mirror;
    this.#cwd = cwd;
  }

  readonly methods: { [M in MethodName]?: (params: Params<M>) => unknown } = {
    initialize: () => ({
      protocolVersion: 1,
      server: PACKAGE,
      session: { id: this.#mirror.standing.workflowId, file: null, cwd: this.#cwd },
    }),
    "goal/get": () => this.#mirror.get(),
    "goal/events": ({ after }) => ({ events: this.#mirror.events(after), more: false, seq: this.#mirror.get().seq }),
    "goal/pause": (params) => this.#command({ id: randomUUID(), method: "goal/pause", params }),
    "goal/resume": (params) => this.#command({ id: randomUUID(), method: "goal/resume", params }),
    "goal/steer": (params) => this.#command({ id: randomUUID(), method: "goal/steer", params }),
    "goal/attempts": (params) => review(this.#mirror, this.#cwd, "goal/attempts", params),
    "goal/diff": (params) => review(this.#mirror, this.#cwd, "goal/diff", params),
    "goal/accept": (params) => this.#accept(params),
    "goal/clear": async () => {
      const { goal, seq } = this.#mirror.get();
      await this.#mirror.forget("The goal was cleared.");
      return { cleared: goal !== null, seq };
    },
  };

  /** Tells the client of what changes, through any outage. Resolves with the cause once the link is over. */
  async follow(): Promise<Error> {
    const mirror = this.#mirror;
    const { signal } = this.#closing;
    while (!signal.aborted) {
      const { workflowId, status, beat } = mirror.standing;
      if (status === "FAILED") return mirror.server.failureOf(workflowId);
      const before = mirror.get();
      try {
        await sleep(LOOK_MS, undefined, { signal });
        if (!mirror.isRunning) continue;
        await mirror.refresh();
      } catch (error) {
        if (!signal.aborted) this.#say(`${messageOf(error)} Trying again.`);
        continue;
      }
      const { progress } = mirror.standing.beat;
      if (progress && JSON.stringify(progress) !== JSON.stringify(beat.progress))
        this.#tell({ method: "goal/progress", params: progress });
      for (const event of mirror.events(before.seq)) this.#tell(event);
      this.#changes.notify();
      if (mirror.isRunning) this.#sayWhyItWaits();
      else if (mirror.standing.status === "FAILED") continue;
      else if (!mirror.parcel) this.#tell({ method: "goal/updated", params: { goal: null, seq: before.seq + 1 } });
      else if (mirror.wasCutOff) return new ConnectionError("The goal's workflow was ended.");
    }
    return new ConnectionError("The client was closed.");
  }

  close(): void {
    this.#closing.abort();
    this.#changes.notify();
  }

  #tell(notification: Notification): void {
    this.receive(notificationText(notification));
  }

  #say(text: string | undefined): void {
    if (text && text !== this.#lastSaid) console.error(stripControls(`goalctl: ${text}`));
    this.#lastSaid = text;
  }

  #sayWhyItWaits(): void {
    const { isQueued, setback } = this.#mirror.standing;
    if (!isQueued) this.#queuedSince = Date.now();
    if (setback) this.#say(`The goal's worker will try again: ${setback}`);
    else if (Date.now() - this.#queuedSince > PATIENCE_MS) this.#say("The goal waits for a worker with a free slot.");
  }

  /** The workflow keeps the command until a worker has carried it out, whether or not this process waits for that. */
  async #command(command: GoalCommand): Promise<GetResult> {
    const mirror = this.#mirror;
    const answer = (): unknown => mirror.parcel?.answers[command.id];
    if (mirror.isRunning) await mirror.server.send(mirror.standing, command);
    const isOver = (): boolean => answer() !== undefined || !mirror.isRunning || this.#closing.signal.aborted;
    await this.#changes.until(isOver, Infinity);
    const refusal = mirror.parcel?.answers[command.id];
    if (refusal) throw GoalError.fromJSON(refusal);
    if (refusal === null) return mirror.get();
    throw new GoalError(
      "invalid_state",
      `The goal is ${mirror.get().goal?.status ?? "gone"}, and its workflow has ended.`,
    );
  }

  async #accept(params: AcceptParams): Promise<AcceptResult> {
    const mirror = this.#mirror;
    const { receipt, parcel } = mirror;
    const result = receipt && !parcel ? await acceptedAgain(this.#cwd, receipt) : await this.#bring(params);
    await mirror.forget("The goal was accepted.");
    return result;
  }

  async #bring(params: AcceptParams): Promise<AcceptResult> {
    const mirror = this.#mirror;
    if (params.unverified && mirror.parcel && mirror.get().goal?.status === "active")
      await this.#command({ id: randomUUID(), method: "goal/pause", params: {} });
    const { workspace } = mirror.get().goal ?? {};
    const brought = await review(mirror, this.#cwd, "goal/accept", params);
    const goal = withKeptFiles({ ...brought.goal, ...(workspace && { workspace }) }, mirror.parcel);
    const result = { ...brought, goal };
    for (const kept of mirror.parcel?.kept ?? []) this.#say(describeKept(kept));
    await keepReceipt(this.#cwd, { workflowId: mirror.standing.workflowId, result });
    return result;
  }
}

export async function connectToGoal(mirror: Mirror, cwd: string): Promise<GoalClient> {
  await mirror.refresh();
  const link = new Link(mirror, cwd);
  const call = async (method: MethodName, params: never): Promise<unknown> => {
    const handler = link.methods[method];
    if (!handler) throw new GoalError("unavailable", `${method} is not available for a goal on Temporal.`);
    return handler(params);
  };
  const endpoint = createEndpoint(validating(call as Call));
  const closed = link.follow() as Promise<ConnectionError>;
  return GoalClient.connect({
    closed,
    onMessage(listener) {
      link.receive = listener;
    },
    async send(text) {
      void endpoint(text).then((answer) => answer && link.receive(answer));
    },
    async close() {
      link.close();
      await closed;
    },
  });
}
