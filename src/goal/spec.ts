import { invalidParams } from "../protocol/errors.ts";
import {
  type Backlog,
  type Criterion,
  type GoalSpec,
  type Limits,
  MAX_PAYLOAD_BYTES,
  type Mode,
  type Pipeline,
  type PipelineSpec,
  type RunnerName,
  type Settings,
  type Task,
  type WorktreeSpec,
} from "../protocol/types.ts";
import { jsonBytes } from "../text/strings.ts";
import { usesSessionAgent } from "./modes.ts";

/** A goal's spec with its defaults filled in. A missing model follows the session's. */
export interface Spec {
  objective: string;
  criteria: Criterion[];
  protect: string[];
  mode: Mode;
  limits: Limits;
  evaluator: { model?: string; timeoutSec: number } | false;
  worker: { model?: string; runner: RunnerName };
  worktree: boolean | WorktreeSpec;
  allowTestChanges?: boolean;
  commitMessage?: string;
  onStop?: string;
  pipeline?: Pipeline;
  /** `tasks` are those that were given or enqueued. A file's are not here. */
  backlog?: Backlog & { tasks?: Task[] };
}

/** The attempts that a task gets, unless limits say otherwise. */
export const TASK_ATTEMPTS = 10;

export const CHECK_TIMEOUT_SEC = 600;
export const TOOL_SEC = 3600;

/** The ids of the findings that the controller adds to a goal's criteria. */
export const OWN_FINDINGS = ["objective", "protect", "integrity"];

const LIMITS: Limits = {
  tokens: null,
  costUsd: 25,
  deadline: null,
  attempts: 50,
  turns: 2000,
  noProgress: 3,
  idleSec: 900,
  toolSec: TOOL_SEC,
};

/** The spec that a request asks for. The request wins over `settings`, and they over the defaults. */
export function newSpec(request: GoalSpec, settings: Settings): Spec {
  const mode = request.mode ?? "solo";
  const { tasks, ...backlog } = request.backlog ?? {};
  const file = backlog.file ?? (tasks ? undefined : "prd.json");
  const blank: Spec = {
    objective: "",
    criteria: [],
    protect: [],
    mode,
    limits: { ...LIMITS, ...(mode === "backlog" && { attempts: TASK_ATTEMPTS }), ...settings.goal?.limits },
    evaluator: false,
    worker: { runner: "pi" },
    worktree: request.worktree ?? false,
    ...(settings.goal?.onStop && { onStop: settings.goal.onStop }),
    ...(mode === "backlog" && { backlog: { ...(file && { file }), maxParallel: 1 } }),
  };
  if (file && tasks)
    throw invalidParams("/backlog/tasks", "cannot be given with a file. Use goal/enqueue to add to one");
  if (blank.worktree && usesSessionAgent(blank)) throw invalidParams("/worktree", "needs a mode that uses workers");
  const defaults = { evaluator: {}, worker: {}, ...(mode === "pipeline" && { pipeline: {} }) };
  const spec = revisedSpec(blank, { ...defaults, ...request, ...(request.backlog && { backlog }) }, settings);
  return tasks ? withTasks(spec, tasks, "/backlog/tasks") : spec;
}

/** A backlog's spec with more tasks. `path` is where they stand in the request. */
export function withTasks(spec: Spec, tasks: Task[], path: string): Spec {
  tasks.forEach(({ criteria = [], limits }, index) => {
    numbered(criteria, `${path}/${index}`);
    assertRealDeadline(limits?.deadline, `${path}/${index}`);
  });
  const backlog = { maxParallel: 1, ...spec.backlog, tasks: [...(spec.backlog?.tasks ?? []), ...tasks] };
  return withinLimit({ ...spec, backlog });
}

function withinLimit(spec: Spec): Spec {
  if (jsonBytes(spec) > MAX_PAYLOAD_BYTES) throw invalidParams("", "the spec is over the limit of 3 MiB");
  return spec;
}

function assertRealDeadline(deadline: string | null | undefined, path = ""): void {
  if (deadline && !isRealTime(deadline)) throw invalidParams(`${path}/limits/deadline`, "is not a real time");
}

export function revisedSpec(spec: Spec, change: Partial<GoalSpec>, settings: Settings): Spec {
  for (const mode of ["pipeline", "backlog"] as const) {
    if (change[mode] && spec.mode !== mode) throw invalidParams(`/${mode}`, `needs "mode": "${mode}"`);
  }
  if (JSON.stringify(change.worktree ?? spec.worktree) !== JSON.stringify(spec.worktree)) {
    throw invalidParams("/worktree", "is fixed at creation");
  }
  if (change.backlog?.file && change.backlog.file !== spec.backlog?.file) {
    throw invalidParams("/backlog/file", "is fixed at creation");
  }
  if (change.backlog?.tasks)
    throw invalidParams("/backlog/tasks", "is fixed at creation. Use goal/enqueue to add some");
  const { evaluator, worker, allowTestChanges, commitMessage, onStop } = change;
  const revised: Spec = {
    ...spec,
    objective: change.objective ?? spec.objective,
    criteria: change.criteria ? numbered(change.criteria) : spec.criteria,
    protect: change.protect ?? spec.protect,
    limits: { ...spec.limits, ...change.limits },
    ...(evaluator !== undefined && {
      evaluator: evaluator && { timeoutSec: 300, ...settings.goal?.evaluator, ...evaluator },
    }),
    ...(worker && { worker: { runner: "pi", ...settings.goal?.worker, ...worker } }),
    ...(allowTestChanges !== undefined && { allowTestChanges }),
    ...(commitMessage && { commitMessage }),
    ...(onStop && { onStop }),
    ...(change.pipeline && { pipeline: filledPipeline({ ...settings.ralplan, ...change.pipeline }) }),
    ...(spec.backlog && change.backlog && { backlog: { ...spec.backlog, ...change.backlog } }),
  };
  assertRealDeadline(revised.limits.deadline);
  return withinLimit(revised);
}

export function worktreeOptions({ worktree }: Spec): WorktreeSpec {
  return typeof worktree === "object" ? worktree : {};
}

export function setupOf(spec: Spec): string | undefined {
  return worktreeOptions(spec).setup;
}

/** Date.parse alone would turn 31 February into March. */
function isRealTime(time: string): boolean {
  const day = time.slice(0, 10);
  return !Number.isNaN(Date.parse(time)) && new Date(day).toISOString().startsWith(day);
}

export function numbered(criteria: NonNullable<GoalSpec["criteria"]>, path = ""): Criterion[] {
  const given = criteria.map((criterion) => (typeof criterion === "string" ? { text: criterion } : criterion));
  const taken = new Set(OWN_FINDINGS);
  given.forEach(({ id }, index) => {
    if (id === undefined) return;
    if (taken.has(id)) throw invalidParams(`${path}/criteria/${index}/id`, "is reserved or used twice");
    taken.add(id);
  });
  return given.map(({ id, text, check, timeoutSec, hidden, baseline }, index) => {
    const options = { ...(hidden && { hidden }), ...(baseline === false && { baseline }) };
    const [option] = Object.keys({ ...options, ...(timeoutSec && { timeoutSec }) });
    if (!check && option) throw invalidParams(`${path}/criteria/${index}/${option}`, "needs a check");
    for (let number = index + 1; id === undefined; number++) if (!taken.has(`c${number}`)) id = `c${number}`;
    taken.add(id);
    return { id, text, ...(check && { check, timeoutSec: timeoutSec ?? CHECK_TIMEOUT_SEC }), ...options };
  });
}

function filledPipeline({ verification = {}, ...options }: PipelineSpec): Pipeline {
  return {
    planning: "ralplan",
    deliberate: false,
    execution: "solo",
    maxParallel: 3,
    qa: true,
    ...options,
    verification: verification && { engine: "ralph", maxIterations: 10, ...verification },
  };
}
