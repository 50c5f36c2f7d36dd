// The goals of one Temporal namespace. Reading them needs no worker.
import {
  Client,
  Connection,
  defaultPayloadConverter,
  type WorkflowExecutionInfo,
  WorkflowFailedError,
} from "@temporalio/client";
import { ApplicationFailure, rootCause } from "@temporalio/common";
import { GoalError } from "../../protocol/errors.ts";
import type { GoalRow, RpcError } from "../../protocol/types.ts";
import { shortId } from "../../text/describe-work.ts";
import { UsageError } from "../../text/options.ts";
import { connectTo } from "./connection.ts";
import {
  type Beat,
  COMMAND_SIGNAL,
  type GoalCommand,
  type GoalOrder,
  type Notice,
  REFUSED,
  WORKFLOW_TYPE,
} from "./contract.ts";

/** Temporal's PENDING_ACTIVITY_STATE_STARTED. */
const ACTIVITY_STARTED = 2;
const CONNECT_MS = 5000;
const ANSWER_MS = 10_000;
/** The server refuses a memo of 2 MB. */
const MOST_INBOX_BYTES = 500_000;

/** What the server knows of a goal. The notice has no key until a worker has run the workflow's first step. */
export interface Standing {
  workflowId: string;
  status: WorkflowExecutionInfo["status"]["name"];
  startedAt: Date;
  notice: Notice;
  beat: Beat;
  /** Whether it waits for a worker to take it. */
  isQueued: boolean;
  /** Why the last worker gave it up. */
  setback?: string | undefined;
}

function standingOf({ workflowId, status, startTime, memo }: Omit<WorkflowExecutionInfo, "raw">): Standing {
  const notice = memo?.goal as Notice;
  return { workflowId, status: status.name, startedAt: startTime, notice, beat: {}, isQueued: !notice?.key };
}

export function rowOf({ notice, beat, startedAt, status }: Standing): GoalRow {
  const time = startedAt.toISOString();
  const { id, objective, remote: cwd } = notice;
  const nothing = { attempts: 0, costUsd: 0, estimated: false, session: null, branch: null, accepted: false };
  const queued: GoalRow = {
    id,
    objective,
    cwd,
    mode: "worker",
    status: "active",
    reason: null,
    ...nothing,
    createdAt: time,
    updatedAt: time,
  };
  const row = beat.summary ?? notice.summary ?? queued;
  const costUsd = Math.max(row.costUsd, beat.progress?.usage.costUsd ?? 0);
  if (row.reason && row.reason !== "interrupted") return row;
  return status === "RUNNING"
    ? { ...row, costUsd, status: "active", reason: null }
    : { ...row, status: "paused", reason: "interrupted" };
}

export class Server {
  readonly #client: Client;

  private constructor(client: Client) {
    this.#client = client;
  }

  static async connect(address: string | undefined): Promise<Server> {
    const { connection, namespace } = await connectTo(address, (to) =>
      Connection.connect({ ...to, connectTimeout: CONNECT_MS }),
    );
    return new Server(new Client({ connection, namespace }));
  }

  async assertNamespace(): Promise<void> {
    const { workflowService, options } = this.#client;
    await this.#soon(() => workflowService.describeNamespace({ namespace: options.namespace }));
  }

  async start(order: GoalOrder & { id: string }, taskQueue: string): Promise<void> {
    const { id, remote, spec } = order;
    const goal: Notice = { id, remote, key: "", objective: spec.objective.slice(0, 200), inbox: [] };
    const options = { workflowId: id, taskQueue, args: [order], memo: { goal } };
    await this.#soon(() => this.#client.workflow.start(WORKFLOW_TYPE, options));
  }

  async standing(workflowId: string): Promise<Standing> {
    const description = await this.#soon(() => this.#client.workflow.getHandle(workflowId).describe());
    const standing = standingOf(description);
    const [pending] = description.raw.pendingActivities ?? [];
    if (!pending || standing.status !== "RUNNING") return standing;
    const [details] = pending.heartbeatDetails?.payloads ?? [];
    const beat = details ? defaultPayloadConverter.fromPayload<Beat>(details) : {};
    const isStarted = pending.state === ACTIVITY_STARTED;
    return {
      ...standing,
      beat,
      isQueued: !isStarted,
      setback: isStarted ? beat.trouble : (pending.lastFailure?.message ?? undefined),
    };
  }

  /** Newest first, without those that were cleared or refused. */
  async goals(): Promise<Standing[]> {
    const query = `WorkflowType = '${WORKFLOW_TYPE}' AND ExecutionStatus IN ('Running', 'Completed', 'Canceled')`;
    const all: Standing[] = [];
    await this.#soon(async () => {
      for await (const info of this.#client.workflow.list({ query })) if (info.memo?.goal) all.push(standingOf(info));
    });
    return all.sort((one, other) => other.startedAt.getTime() - one.startedAt.getTime());
  }

  /** The order that the workflow was started with. */
  async orderOf(workflowId: string): Promise<GoalOrder> {
    const { events } = await this.#soon(() => this.#client.workflow.getHandle(workflowId).fetchHistory());
    const [input] = events?.[0]?.workflowExecutionStartedEventAttributes?.input?.payloads ?? [];
    return defaultPayloadConverter.fromPayload(input ?? {});
  }

  /** Why a workflow has failed. */
  async failureOf(workflowId: string): Promise<GoalError> {
    const error = await this.#client.workflow.result(workflowId).catch((failure: unknown) => failure);
    const cause = error instanceof WorkflowFailedError ? error.cause?.cause : undefined;
    if (cause instanceof ApplicationFailure && cause.type === REFUSED)
      return GoalError.fromJSON(cause.details?.[0] as RpcError);
    return new GoalError("unavailable", `The goal's workflow failed: ${rootCause(error)}`);
  }

  async send({ workflowId, notice }: Standing, command: GoalCommand): Promise<void> {
    if (
      command.method !== "goal/pause" &&
      Buffer.byteLength(JSON.stringify([...notice.inbox, command])) > MOST_INBOX_BYTES
    ) {
      throw new UsageError(`Goal ${shortId(notice.id)} takes at most 500 kB of messages between two stops.`);
    }
    await this.#soon(() => this.#client.workflow.getHandle(workflowId).signal(COMMAND_SIGNAL, command));
  }

  /** Its worker notices within seconds, and removes its clone. */
  async end(workflowId: string, why: string): Promise<void> {
    if ((await this.standing(workflowId)).status !== "RUNNING") return;
    await this.#soon(() => this.#client.workflow.getHandle(workflowId).terminate(why));
  }

  close(): Promise<void> {
    return this.#client.connection.close();
  }

  async #soon<T>(call: () => Promise<T>): Promise<T> {
    try {
      return await this.#client.withDeadline(Date.now() + ANSWER_MS, call);
    } catch (error) {
      throw new GoalError("unavailable", `The Temporal server could not be used: ${rootCause(error)}`);
    }
  }
}
