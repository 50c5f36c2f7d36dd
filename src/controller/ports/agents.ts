// What the controller needs from whoever talks to a model: this session's agent, or a runner.
import type { GoalEvent } from "../../goal/events.ts";
import type { Fault } from "../../goal/faults.ts";
import { addUsage, type Role } from "../../goal/state.ts";
import type { Message } from "../../prompts/index.ts";
import type { Image, RoleUsage, Worker } from "../../protocol/types.ts";

interface Counts {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

/** Usage as Pi reports it. */
export interface Spend extends Counts {
  cost: Counts & { total: number };
  /** What comes on top of that where a model has no prices, or a reply no usage. */
  estimate?: RoleUsage;
}

const NO_COUNTS: Counts = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
export const NO_SPEND: Spend = { ...NO_COUNTS, cost: { ...NO_COUNTS, total: 0 } };

export function addSpend(a: Spend, b: Spend): Spend {
  const add = (x: Counts, y: Counts): Counts => ({
    input: x.input + y.input,
    output: x.output + y.output,
    cacheRead: x.cacheRead + y.cacheRead,
    cacheWrite: x.cacheWrite + y.cacheWrite,
  });
  const estimate = a.estimate && b.estimate ? addUsage(a.estimate, b.estimate) : (a.estimate ?? b.estimate);
  const cost = { ...add(a.cost, b.cost), total: a.cost.total + b.cost.total };
  return { ...add(a, b), cost, ...(estimate && { estimate }) };
}

/** What counts toward a goal's limits. */
export function billed({ input, output, cacheWrite, cost, estimate }: Spend): RoleUsage {
  const reported = { tokens: input + output + cacheWrite, costUsd: cost.total };
  return estimate ? addUsage(reported, estimate) : reported;
}

/** The events that count `spend` toward a goal. */
export function spendEvents(role: Role, spend: Spend): GoalEvent[] {
  const spent: GoalEvent = { type: "spent", role, usage: billed(spend) };
  return spend.estimate ? [spent, { type: "spendEstimated" }] : [spent];
}

/** The tools with which an agent ends its run. */
export const REPORT_TOOLS = ["update_goal", "submit_verdict", "submit_plan"] as const;
export type ReportTool = (typeof REPORT_TOOLS)[number];
export const GOAL_TOOLS: readonly string[] = [...REPORT_TOOLS, "get_goal", "create_goal"];

/** A report tool's result carries its validated input under this key. */
export const REPORT_KEY = "goalReport";

/** A message, and the user's images that go with it. */
export interface Prompt extends Message {
  images?: Image[] | undefined;
}

export type AgentEvent =
  | { type: "launched"; pid: number | null; sessionFile: string | null }
  /** A sign of life: text from a model or a tool, or a command that is using the CPU. */
  | { type: "output" }
  /** The next piece of the reply that is streaming. */
  | { type: "said"; kind: "text" | "thought"; text: string }
  /** With `isCut`, it ended at the model's output limit, and none of its calls is run. */
  | { type: "reply"; text: string; spend: Spend; ok: boolean; isCut?: boolean; at: number }
  /** Spent outside the turns: on compaction, on cache warming, or by a tool. */
  | { type: "upkeep"; spend: Spend }
  /** `text` is the call on one line, for people. */
  | { type: "toolStart"; id: string; name: string; text: string; args?: Record<string, unknown> }
  /** `report` is the validated input of a report tool. */
  | { type: "toolEnd"; id: string; name: string; fingerprint: string; ok: boolean; report?: unknown }
  /** A call as the model saw it, after every extension has had its say. */
  | { type: "toolRecord"; id: string; name: string; call: string; result: string; ok: boolean }
  | { type: "dialog"; open: boolean; title: string }
  /** A dialog was answered with no, or by nobody. `text` is its question. */
  | { type: "declined"; text: string }
  /** `kept` is the text of the goal's own messages that are still in the context. */
  | { type: "compacted"; kept: string };

/** `answer` is a turn that a message from the user has prompted. `upkeep` is compaction or cache warming. */
export type RequestKind = "turn" | "answer" | "upkeep";

/** Watches one run. An agent must ask `admit` before every model request, and send none if refused. */
export interface Supervisor {
  /** Set if the run is a worker's. */
  readonly workerId?: string | undefined;
  admit(kind: RequestKind): Promise<boolean>;
  /** What the model must be told before its next request, if anything. Each piece is given once. */
  news(): Promise<Prompt | undefined>;
  observe(event: AgentEvent): void;
}

export type RunEnd =
  /** The model stopped, a request was refused, or the run's signal ended it. */
  | { kind: "ended" }
  /** The user aborted it. */
  | { kind: "aborted" }
  | ({ kind: "fault" } & Fault)
  | { kind: "crashed"; error: string };

export interface MainAgent {
  /** Whether the current run answers a message from the user, and has not become an attempt since. */
  readonly servesUser: boolean;
  /** Whether update_goal is turned off, as by Pi's `--tools`. No prompt may then ask for it. */
  readonly lacksReportTool?: boolean;
  /** Resolves once no run, retry or compaction is going or about to, or on `signal` or the timeout. */
  idle(signal: AbortSignal, timeoutMs?: number): Promise<void>;
  /** Starts a run, or with a null prompt takes over the one that is going. Never rejects; resolves once it has ended. */
  run(prompt: Prompt | null, supervisor: Supervisor, signal: AbortSignal): Promise<RunEnd>;
  /** Adds a message to the transcript as soon as that starts no request. */
  post(message: Message): void;
}

/** What prompted a run of the main agent. */
export interface RunOrigin {
  byUser: boolean;
  /** The subagents whose end prompted it. */
  subagents: string[];
  /** When Pi last began a run for a prompt. 0 if that was before the controller loaded. */
  beganAt: number;
}

/** What the main agent tells the controller about runs that no attempt has taken. */
export interface ChatObserver {
  /** The user sent a message. True keeps it from the main agent. */
  userSpoke(text: string, images?: { data: string; mimeType: string }[]): Promise<boolean>;
  /** A run begins. Returns what the model should know first. */
  runBegins(): Prompt | undefined;
  /** Before each request. False refuses it. */
  beforeRequest(origin: RunOrigin): boolean;
  usesTools(origin: Pick<RunOrigin, "beganAt">): void;
  spent(spend: Spend): void;
  compacted(kept: string): void;
  /** Whether Pi may pay to keep the cache of the goal's last request warm. */
  mayWarmCache(): boolean;
}

/** One run in a fresh context. */
export interface Job {
  /** Every process that the run starts is tagged with this. */
  id: string;
  prompt: string;
  images?: Image[] | undefined;
  model: string;
  cwd: string;
  readOnly: boolean;
  /** It has only its report tool, so it sees nothing but its prompt. */
  withoutTools?: boolean | undefined;
  reportTool: ReportTool;
}

/** What a process must be started with, to take a job. */
export type JobKind = Pick<Job, "model" | "cwd" | "readOnly" | "reportTool">;

export interface Runner {
  isAvailable(): Promise<boolean>;
  /** Gets ready for a job that will come soon. Never rejects: the job itself reports what is wrong. */
  prepare?(kind: JobKind): Promise<void>;
  /** Never rejects. After `signal` or a crash, resolves once every process of the job has ended. */
  run(job: Job, supervisor: Supervisor, signal: AbortSignal): Promise<RunEnd>;
  /** Lets go of what it keeps between jobs. */
  release(): Promise<void>;
}

/** A run that the model or the user started with pi-subagents. */
export interface Subagent extends Pick<Worker, "id" | "role" | "model" | "pid"> {
  /** Resolves once the run has ended, or has had its time to. */
  stop(): Promise<void>;
}

export type Ending = Pick<Worker, "output" | "error"> & { state: Exclude<Worker["state"], "running"> };

/** `usage` and `turns` are what was spent since the last report. */
export interface SubagentProgress {
  usage: RoleUsage;
  turns: number;
  isEstimated?: boolean;
  currentTool: string | null;
  /** When it last gave a sign of life. */
  at: number;
}

export interface SubagentObserver {
  started(subagent: Subagent): void;
  progressed(id: string, progress: SubagentProgress): void;
  ended(id: string, ending: Ending & { sessionFile: string | undefined }): void;
  /** While the goal's own worker runs, the model may launch no other. */
  hasOwnWorker(): boolean;
}

export interface ModelInfo {
  /** Pi has no prices for it, as for most local models. */
  isUnpriced?: boolean;
  name: string;
  contextWindow: number;
}
