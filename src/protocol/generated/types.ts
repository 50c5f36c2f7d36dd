// Generated from schema/contract.json by `npm run generate`. Do not edit.

/**
 * Who works: this session's agent, background workers, or workers in stages.
 */
export type Mode = "solo" | "worker" | "pipeline" | "backlog";
/**
 * What runs workers and the evaluator.
 */
export type RunnerName = "pi" | "pi-subagents";
/**
 * Where a goal stands.
 */
export type Status = "active" | "paused" | "blocked" | "budget_limited" | "usage_limited" | "expired" | "complete";
/**
 * Why a goal stopped. Where several apply, the first in this list wins.
 */
export type ReasonCode =
  | "verified"
  | "claimed"
  | "manual"
  | "requested"
  | "aborted"
  | "interrupted"
  | "worker_stopped"
  | "tokens"
  | "cost"
  | "deadline"
  | "quota"
  | "rate_limit"
  | "setup_error"
  | "needs_input"
  | "turn_limit"
  | "no_progress"
  | "repeated_blocker"
  | "unverifiable"
  | "attempt_limit"
  | "provider_error"
  | "evaluator_error"
  | "worker_error"
  | "storage_error"
  | "internal_error";
/**
 * A notification that has a seq.
 */
export type NumberedEvent = GoalEvent | WorkerEvent;
/**
 * The contract's errors. Their codes run from -32001 down, in this order.
 */
export type ErrorName =
  | "no_goal"
  | "goal_exists"
  | "invalid_state"
  | "stale"
  | "not_found"
  | "limit_reached"
  | "locked"
  | "storage_failed"
  | "unavailable";

export interface Contract {}
/**
 * Limits to set. null is no limit.
 */
export interface LimitsSpec {
  /**
   * Input, output and cache-write tokens over all roles.
   */
  tokens?: number | null;
  /**
   * Cost in US dollars over all roles.
   */
  costUsd?: number | null;
  /**
   * An ISO time with a zone. It keeps running during a pause.
   */
  deadline?: string | null;
  /**
   * Attempts; in a staged mode, for each stage or task. A backlog's default is 10.
   */
  attempts?: number | null;
  /**
   * Model requests over all roles.
   */
  turns?: number | null;
  /**
   * Attempts in a row without progress.
   */
  noProgress?: number | null;
  /**
   * Seconds without output before the watchdog acts.
   */
  idleSec?: number | null;
  /**
   * The longest that one tool call may run, in seconds.
   */
  toolSec?: number | null;
}
/**
 * The limits in force. null is no limit.
 */
export interface Limits {
  /**
   * Input, output and cache-write tokens over all roles.
   */
  tokens: number | null;
  /**
   * Cost in US dollars over all roles.
   */
  costUsd: number | null;
  /**
   * An ISO time with a zone. It keeps running during a pause.
   */
  deadline: string | null;
  /**
   * Attempts; in a staged mode, for each stage or task. A backlog's default is 10.
   */
  attempts: number | null;
  /**
   * Model requests over all roles.
   */
  turns: number | null;
  /**
   * Attempts in a row without progress.
   */
  noProgress: number | null;
  /**
   * Seconds without output before the watchdog acts.
   */
  idleSec: number | null;
  /**
   * The longest that one tool call may run, in seconds.
   */
  toolSec: number | null;
}
/**
 * A criterion with its options.
 */
export interface CriterionSpec {
  /**
   * Unique in the goal. Default: c1, c2, … by position. `objective`, `protect` and `integrity` are reserved.
   */
  id?: string;
  /**
   * What must be true.
   */
  text: string;
  /**
   * A shell command that decides the criterion: exit 0 is met.
   */
  check?: string;
  /**
   * How long the check may run.
   */
  timeoutSec?: number;
  /**
   * Keep the check's command and output from every model.
   */
  hidden?: boolean;
  /**
   * false runs the check only in the goal's own verification, after the others have passed.
   */
  baseline?: boolean;
}
/**
 * A criterion of a goal.
 */
export interface Criterion {
  /**
   * Unique in the goal. Default: c1, c2, … by position. `objective`, `protect` and `integrity` are reserved.
   */
  id: string;
  /**
   * What must be true.
   */
  text: string;
  /**
   * A shell command that decides the criterion: exit 0 is met.
   */
  check?: string;
  /**
   * How long the check may run.
   */
  timeoutSec?: number;
  /**
   * Keep the check's command and output from every model.
   */
  hidden?: boolean;
  /**
   * false runs the check only in the goal's own verification, after the others have passed.
   */
  baseline?: boolean;
}
/**
 * Options of the evaluator.
 */
export interface EvaluatorSpec {
  /**
   * provider/id. Default: the session's model.
   */
  model?: string;
  /**
   * How long one evaluation may take.
   */
  timeoutSec?: number;
}
/**
 * The evaluator in force.
 */
export interface Evaluator {
  /**
   * provider/id. Default: the session's model.
   */
  model: string;
  /**
   * How long one evaluation may take.
   */
  timeoutSec: number;
}
/**
 * Options of the workers.
 */
export interface WorkerSpec {
  /**
   * provider/id. Default: the session's model.
   */
  model?: string;
  /**
   * Default: pi.
   */
  runner?: RunnerName;
}
/**
 * The worker options in force.
 */
export interface WorkerOptions {
  /**
   * provider/id. Default: the session's model.
   */
  model: string;
  /**
   * Default: pi.
   */
  runner: RunnerName;
}
/**
 * Options of the verify stage.
 */
export interface ReviewSpec {
  /**
   * The review-and-fix cycle.
   */
  engine?: "ralph";
  /**
   * Rounds of fixes before the goal is blocked.
   */
  maxIterations?: number;
}
/**
 * The verify stage in force.
 */
export interface Review {
  /**
   * The review-and-fix cycle.
   */
  engine: "ralph";
  /**
   * Rounds of fixes before the goal is blocked.
   */
  maxIterations: number;
}
/**
 * Options of the pipeline mode.
 */
export interface PipelineSpec {
  /**
   * `ralplan`: an architect and a critic review the plan. `direct`: nobody does. false: no plan.
   */
  planning?: "ralplan" | "direct" | false;
  /**
   * Add a pre-mortem and a fuller test plan.
   */
  deliberate?: boolean;
  /**
   * One worker, or a team that takes independent tasks in parallel.
   */
  execution?: "solo" | "team";
  /**
   * The most workers that a team runs at once.
   */
  maxParallel?: number;
  /**
   * The review against the plan, or false.
   */
  verification?: ReviewSpec | false;
  /**
   * Run the checks, or the project's build, lint and tests.
   */
  qa?: boolean;
  /**
   * Wait for the user once the plan is agreed. The goal stops as `needs_input` with the plan in its reason, and the plan stage is `blocked`. A plain goal/resume approves the plan; one with a `message` sends it back to the planner.
   */
  approvePlan?: boolean;
}
/**
 * The pipeline options in force.
 */
export interface Pipeline {
  /**
   * `ralplan`: an architect and a critic review the plan. `direct`: nobody does. false: no plan.
   */
  planning: "ralplan" | "direct" | false;
  /**
   * Add a pre-mortem and a fuller test plan.
   */
  deliberate: boolean;
  /**
   * One worker, or a team that takes independent tasks in parallel.
   */
  execution: "solo" | "team";
  /**
   * The most workers that a team runs at once.
   */
  maxParallel: number;
  /**
   * The review against the plan, or false.
   */
  verification: Review | false;
  /**
   * Run the checks, or the project's build, lint and tests.
   */
  qa: boolean;
  /**
   * Wait for the user once the plan is agreed. The goal stops as `needs_input` with the plan in its reason, and the plan stage is `blocked`. A plain goal/resume approves the plan; one with a `message` sends it back to the planner.
   */
  approvePlan?: boolean;
}
/**
 * Options of the backlog mode.
 */
export interface BacklogSpec {
  /**
   * The task file, relative to the workspace. Default: prd.json, unless `tasks` is given.
   */
  file?: string;
  /**
   * The tasks of a backlog that has no file. Only at creation; goal/enqueue adds more.
   *
   * @minItems 1
   * @maxItems 2000
   */
  tasks?: Task[];
  /**
   * The most tasks that are worked at once.
   */
  maxParallel?: number;
}
/**
 * One piece of a backlog. It is worked and verified by itself, and lands as one commit.
 */
export interface Task {
  /**
   * Unique in the backlog.
   */
  id: string;
  /**
   * What to do. Its first line names the commit.
   */
  title: string;
  /**
   * More for the worker and the evaluator.
   */
  description?: string;
  /**
   * What must be true of this task, beside the goal's checks. A criterion's `check` is a shell command.
   *
   * @maxItems 200
   */
  criteria?: (string | CriterionSpec)[];
  /**
   * The ids of the tasks that must land first.
   *
   * @maxItems 2000
   */
  dependsOn?: string[];
  /**
   * This task's share. Once it is used up, the task is set aside. The goal's budget holds as well.
   */
  limits?: LimitsSpec;
}
/**
 * The backlog options in force. Its tasks are in the goal's `stages`.
 */
export interface Backlog {
  /**
   * The task file, relative to the workspace. Absent if the backlog has none.
   */
  file?: string;
  /**
   * The most tasks that are worked at once.
   */
  maxParallel: number;
}
/**
 * What a goal is asked to do.
 */
export interface GoalSpec {
  /**
   * What to achieve.
   */
  objective: string;
  /**
   * What must be true at the end. A string is a criterion with no check.
   *
   * @maxItems 200
   */
  criteria?: (string | CriterionSpec)[];
  /**
   * Globs, relative to the workspace, of files that the work must leave as they are.
   *
   * @maxItems 200
   */
  protect?: string[];
  /**
   * Default: solo.
   */
  mode?: Mode;
  /**
   * Merged by key.
   */
  limits?: LimitsSpec;
  /**
   * The evaluator's options, or false for none.
   */
  evaluator?: EvaluatorSpec | false;
  /**
   * How workers run.
   */
  worker?: WorkerSpec;
  /**
   * Work in a git worktree of the goal's own. Needs a mode with workers. Default: on for a pipeline in a git repository.
   */
  worktree?: WorktreeSpec | boolean;
  /**
   * For the pipeline mode.
   */
  pipeline?: PipelineSpec;
  /**
   * For the backlog mode.
   */
  backlog?: BacklogSpec;
  /**
   * Whether the checks may pass because tests changed. Default: the evaluator decides from the user's words.
   */
  allowTestChanges?: boolean;
  /**
   * The message of the goal's commits. `{{title}}` and `{{id}}` are filled in.
   */
  commitMessage?: string;
  /**
   * A shell command that runs whenever the goal stops by itself, with `{goal}` as JSON on its input.
   */
  onStop?: string;
}
/**
 * How a goal's worktree is made.
 */
export interface WorktreeSpec {
  /**
   * A revision, or another goal's id, to start from. Default: the checkout as it stands.
   */
  base?: string;
  /**
   * More ignored files to copy, in gitignore syntax.
   *
   * @maxItems 200
   */
  copy?: string[];
  /**
   * A shell command that runs once, before the baseline.
   */
  setup?: string;
}
/**
 * A goal spec in a *.json file.
 */
export interface GoalFile {
  /**
   * For editors; ignored.
   */
  $schema?: string;
  /**
   * What to achieve.
   */
  objective: string;
  /**
   * What must be true at the end. A string is a criterion with no check.
   *
   * @maxItems 200
   */
  criteria?: (string | CriterionSpec)[];
  /**
   * Globs, relative to the workspace, of files that the work must leave as they are.
   *
   * @maxItems 200
   */
  protect?: string[];
  /**
   * Default: solo.
   */
  mode?: Mode;
  /**
   * Merged by key.
   */
  limits?: LimitsSpec;
  /**
   * The evaluator's options, or false for none.
   */
  evaluator?: EvaluatorSpec | false;
  /**
   * How workers run.
   */
  worker?: WorkerSpec;
  /**
   * Work in a git worktree of the goal's own. Needs a mode with workers. Default: on for a pipeline in a git repository.
   */
  worktree?: WorktreeSpec | boolean;
  /**
   * For the pipeline mode.
   */
  pipeline?: PipelineSpec;
  /**
   * For the backlog mode.
   */
  backlog?: BacklogSpec;
  /**
   * Whether the checks may pass because tests changed. Default: the evaluator decides from the user's words.
   */
  allowTestChanges?: boolean;
  /**
   * The message of the goal's commits. `{{title}}` and `{{id}}` are filled in.
   */
  commitMessage?: string;
  /**
   * A shell command that runs whenever the goal stops by itself, with `{goal}` as JSON on its input.
   */
  onStop?: string;
}
/**
 * Why a goal is not active.
 */
export interface Reason {
  /**
   * For programs.
   */
  code: ReasonCode;
  /**
   * For people: what happened and what to do next.
   */
  message: string;
}
/**
 * What an active goal waits for.
 */
export interface WaitingFor {
  /**
   * Who or what ends the wait.
   */
  kind: "model" | "subagent" | "provider" | "dialog";
  /**
   * When the wait ends at the latest, if that is known.
   */
  until: string | null;
  /**
   * Why.
   */
  note: string | null;
}
/**
 * What one role spent.
 */
export interface RoleUsage {
  /**
   * Input, output and cache-write tokens.
   */
  tokens: number;
  /**
   * Cost in US dollars, cache reads included.
   */
  costUsd: number;
}
/**
 * Spending by role.
 */
export interface UsageByRole {
  /**
   * The session's own agent.
   */
  main: RoleUsage;
  /**
   * All workers.
   */
  worker: RoleUsage;
  /**
   * The evaluator.
   */
  evaluator: RoleUsage;
}
/**
 * What a goal has spent.
 */
export interface Usage {
  /**
   * Input, output and cache-write tokens.
   */
  tokens: number;
  /**
   * Cost in US dollars, cache reads included.
   */
  costUsd: number;
  /**
   * Attempts begun.
   */
  attempts: number;
  /**
   * Model requests begun.
   */
  turns: number;
  /**
   * Seconds spent active.
   */
  activeSec: number;
  /**
   * The same, by role.
   */
  byRole: UsageByRole;
  /**
   * True once a model had no prices, or a reply no usage, so that some of this is an estimate.
   */
  estimated?: boolean;
}
/**
 * The verdict on one criterion.
 */
export interface Finding {
  /**
   * A criterion's id, `objective`, `protect`, `integrity`, or an id of the active stage.
   */
  id: string;
  /**
   * `unknown`: the evidence decides nothing.
   */
  state: "met" | "unmet" | "unknown";
  /**
   * Who decided.
   */
  by: "check" | "evaluator" | "model" | "protect" | "integrity";
  /**
   * Why, cut to 2,000 characters.
   */
  evidence: string;
  /**
   * The evaluator has not been asked about it yet.
   */
  pending?: boolean;
  /**
   * For a check. null if a signal or its timeout ended it.
   */
  exitCode?: number | null;
  /**
   * For a check: how long it ran.
   */
  durationMs?: number;
  /**
   * For a check: the file that holds its output.
   */
  log?: string;
  /**
   * For a check whose output is a test runner's.
   */
  tests?: TestCounts;
  /**
   * For a hidden check. No model is shown its evidence.
   */
  hidden?: boolean;
}
/**
 * The result of one verification.
 */
export interface Verdict {
  /**
   * The attempt that it followed.
   */
  attempt: number;
  /**
   * Whether every finding is met.
   */
  met: boolean;
  /**
   * The findings.
   */
  criteria: Finding[];
  /**
   * The stage that it judged. Absent for the goal's own verification.
   */
  stage?: string;
  /**
   * The snapshot that it is about. Absent outside git.
   */
  tree?: string;
}
/**
 * What a stopped goal left behind.
 */
export interface Outcome {
  /**
   * The last report of whoever worked, or else the reason's message.
   */
  summary: string;
  /**
   * HEAD when the goal began; null outside git.
   */
  baseCommit: string | null;
  /**
   * The first 5,000 files changed since then; null outside git.
   */
  changedFiles: string[] | null;
  /**
   * The snapshot of the files as the goal stopped. Absent outside git.
   */
  tree?: string;
  /**
   * The commit on the goal's branch that holds a complete goal's changes.
   */
  commit?: string;
  /**
   * An earlier attempt that met more criteria than the last.
   */
  bestAttempt?: number;
  /**
   * The first 100 paths that were left out of the snapshot or the commit.
   */
  leftOut?: LeftOut[];
  /**
   * The integrity signals that were let pass, each with who allowed it.
   */
  allowedSignals?: string[];
  /**
   * What else the user should know about the result.
   */
  notes?: string[];
  /**
   * Whether goal/accept has brought the result into the checkout.
   */
  accepted?: boolean;
}
/**
 * A path that is not in a snapshot or a commit.
 */
export interface LeftOut {
  /**
   * Relative to the workspace.
   */
  path: string;
  /**
   * What it is.
   */
  why: "secret" | "huge" | "repository" | "dependencies";
}
/**
 * One stage of a pipeline, or one task of a backlog.
 */
export interface Stage {
  /**
   * plan, execute, verify, qa, or a task's id.
   */
  id: string;
  /**
   * For people.
   */
  title: string;
  /**
   * Where it stands. Several tasks may be `active`. `blocked` is a task that was set aside, or a plan that waits for approval.
   */
  state: "pending" | "active" | "complete" | "skipped" | "blocked";
  /**
   * Attempts begun in it.
   */
  attempts: number;
  /**
   * What a task's attempts and verifications have spent. Absent before it starts.
   */
  usage?: WorkerUsage;
  /**
   * The commit that a task landed as. Absent if it changed nothing, or was done before the goal.
   */
  commit?: string;
  /**
   * Why it is `blocked`, or was skipped without being asked for.
   */
  reason?: Reason;
  /**
   * The snapshot that keeps the work of a task that was set aside or skipped. goal/diff takes it.
   */
  tree?: string;
  /**
   * The tasks that must land first.
   */
  dependsOn?: string[];
  /**
   * In a team's `execute` stage, the plan's tasks.
   */
  tasks?: TaskStage[];
}
/**
 * One task of a team. It has a stage's fields.
 */
export interface TaskStage {
  /**
   * The task's id.
   */
  id: string;
  /**
   * For people.
   */
  title: string;
  /**
   * Where it stands. Several tasks may be `active`. `blocked` is a task that was set aside, or a plan that waits for approval.
   */
  state: "pending" | "active" | "complete" | "skipped" | "blocked";
  /**
   * Attempts begun in it.
   */
  attempts: number;
  /**
   * What a task's attempts and verifications have spent. Absent before it starts.
   */
  usage?: WorkerUsage;
  /**
   * The commit that a task landed as. Absent if it changed nothing, or was done before the goal.
   */
  commit?: string;
  /**
   * Why it is `blocked`, or was skipped without being asked for.
   */
  reason?: Reason;
  /**
   * The snapshot that keeps the work of a task that was set aside or skipped. goal/diff takes it.
   */
  tree?: string;
  /**
   * The tasks that must land first.
   */
  dependsOn?: string[];
}
/**
 * A goal's git worktree.
 */
export interface Worktree {
  /**
   * Where workers, checks and the evaluator run.
   */
  path: string;
  /**
   * The branch that holds the work.
   */
  branch: string;
}
/**
 * A goal: its spec with the defaults filled in, and where it stands.
 */
export interface Goal {
  /**
   * The goal's id.
   */
  id: string;
  /**
   * Rises only when the spec changes.
   */
  revision: number;
  /**
   * What to achieve.
   */
  objective: string;
  /**
   * What must be true at the end.
   */
  criteria: Criterion[];
  /**
   * Globs of protected files.
   */
  protect: string[];
  /**
   * Fixed at creation.
   */
  mode: Mode;
  /**
   * When work stops by itself.
   */
  limits: Limits;
  /**
   * The evaluator, or false.
   */
  evaluator: Evaluator | false;
  /**
   * How workers run.
   */
  worker: WorkerOptions;
  /**
   * Whether the goal has a worktree, and how it is made.
   */
  worktree: WorktreeSpec | boolean;
  /**
   * In the pipeline mode.
   */
  pipeline?: Pipeline;
  /**
   * In the backlog mode.
   */
  backlog?: Backlog;
  /**
   * Present when `worktree` is true.
   */
  workspace?: Worktree;
  /**
   * In a staged mode.
   */
  stages?: Stage[];
  /**
   * Work goes on only while it is active.
   */
  status: Status;
  /**
   * Set whenever the status is not active.
   */
  reason: Reason | null;
  /**
   * What is happening now.
   */
  activity: "working" | "verifying" | "waiting" | "idle";
  /**
   * Set while the activity is waiting.
   */
  waitingFor: WaitingFor | null;
  /**
   * Spent so far.
   */
  usage: Usage;
  /**
   * The latest.
   */
  verdict: Verdict | null;
  /**
   * Set once stopped.
   */
  outcome: Outcome | null;
  /**
   * An ISO time.
   */
  createdAt: string;
  /**
   * The ISO time of the last goal/updated.
   */
  updatedAt: string;
  /**
   * Whether the checks may pass because tests changed. Default: the evaluator decides from the user's words.
   */
  allowTestChanges?: boolean;
  /**
   * The message of the goal's commits. `{{title}}` and `{{id}}` are filled in.
   */
  commitMessage?: string;
  /**
   * A shell command that runs whenever the goal stops by itself, with `{goal}` as JSON on its input.
   */
  onStop?: string;
  /**
   * What the checks found before any work. Absent until they have run.
   */
  baseline?: Finding[];
}
/**
 * What one worker spent.
 */
export interface WorkerUsage {
  /**
   * Input, output and cache-write tokens.
   */
  tokens: number;
  /**
   * Cost in US dollars, cache reads included.
   */
  costUsd: number;
  /**
   * Model requests begun.
   */
  turns: number;
}
/**
 * A background agent in a fresh context.
 */
export interface Worker {
  /**
   * The worker's id.
   */
  id: string;
  /**
   * null for a pi-subagents run begun with no active goal.
   */
  goalId: string | null;
  /**
   * worker, planner, architect, critic, reviewer, or a pi-subagents agent's name.
   */
  role: string;
  /**
   * What runs it.
   */
  runner: RunnerName;
  /**
   * The goal's attempt when it began; 0 with no goal.
   */
  attempt: number;
  /**
   * provider/id, if known.
   */
  model: string | null;
  /**
   * Where it stands.
   */
  state: "running" | "completed" | "failed" | "stopped" | "stalled";
  /**
   * Its process, if it has its own.
   */
  pid: number | null;
  /**
   * An ISO time.
   */
  startedAt: string;
  /**
   * An ISO time.
   */
  endedAt: string | null;
  /**
   * The ISO time of its last output.
   */
  lastActivityAt: string;
  /**
   * The tool that it is running.
   */
  currentTool: string | null;
  /**
   * Spent so far.
   */
  usage: WorkerUsage;
  /**
   * Its last report, cut to 4,000 characters.
   */
  output: string | null;
  /**
   * Why it failed or stalled.
   */
  error: string | null;
  /**
   * Its transcript, a Pi session file.
   */
  sessionFile: string | null;
}
/**
 * A Pi session.
 */
export interface Session {
  /**
   * Pi's session id.
   */
  id: string;
  /**
   * Pass it to `pi --session` to reopen. null under --no-session.
   */
  file: string | null;
  /**
   * Pi's working folder.
   */
  cwd: string;
}
/**
 * A program's name and version.
 */
export interface Program {
  /**
   * Its name.
   */
  name: string;
  /**
   * Its version.
   */
  version: string;
}
/**
 * A document that a stage produced.
 */
export interface Artifact {
  /**
   * Its file name.
   */
  name: string;
  /**
   * Where it is kept; null under --no-session.
   */
  path: string | null;
  /**
   * Its text, cut to 200,000 characters.
   */
  content: string;
}
/**
 * No params.
 */
export interface NoParams {}
/**
 * Params of initialize.
 */
export interface InitializeParams {
  /**
   * The host.
   */
  client?: Program;
  /**
   * Whether this connection gets goal/activity. Left out, it stays as it is: off at first.
   */
  activity?: boolean;
}
/**
 * The running Pi.
 */
export interface PiInfo {
  /**
   * Pi's version.
   */
  version: string;
}
/**
 * What this Pi can do.
 */
export interface Capabilities {
  /**
   * The modes.
   */
  modes: Mode[];
  /**
   * The runners that are there.
   */
  runners: RunnerName[];
}
/**
 * Result of initialize.
 */
export interface InitializeResult {
  /**
   * The contract's version.
   */
  protocolVersion: 1;
  /**
   * The extension.
   */
  server: Program;
  /**
   * The Pi that it runs in.
   */
  pi: PiInfo;
  /**
   * The current session.
   */
  session: Session;
  /**
   * What a goal may ask for.
   */
  capabilities: Capabilities;
}
/**
 * The OpenRPC document.
 */
export interface DiscoverResult {
  /**
   * OpenRPC's version.
   */
  openrpc: string;
  /**
   * What the document is about.
   */
  info: {
    [k: string]: unknown;
  };
  /**
   * The methods, each with its errors and an example.
   */
  methods: {
    [k: string]: unknown;
  }[];
  [k: string]: unknown;
}
/**
 * Params of goal/create.
 */
export interface CreateParams {
  /**
   * What to achieve.
   */
  objective: string;
  /**
   * What must be true at the end. A string is a criterion with no check.
   *
   * @maxItems 200
   */
  criteria?: (string | CriterionSpec)[];
  /**
   * Globs, relative to the workspace, of files that the work must leave as they are.
   *
   * @maxItems 200
   */
  protect?: string[];
  /**
   * Default: solo.
   */
  mode?: Mode;
  /**
   * Merged by key.
   */
  limits?: LimitsSpec;
  /**
   * The evaluator's options, or false for none.
   */
  evaluator?: EvaluatorSpec | false;
  /**
   * How workers run.
   */
  worker?: WorkerSpec;
  /**
   * Work in a git worktree of the goal's own. Needs a mode with workers. Default: on for a pipeline in a git repository.
   */
  worktree?: WorktreeSpec | boolean;
  /**
   * For the pipeline mode.
   */
  pipeline?: PipelineSpec;
  /**
   * For the backlog mode.
   */
  backlog?: BacklogSpec;
  /**
   * The goal's id. With it, a retry is safe.
   */
  id?: string;
  /**
   * false creates it paused.
   */
  start?: boolean;
  /**
   * End an unfinished goal first.
   */
  replace?: boolean;
  /**
   * Whether the checks may pass because tests changed. Default: the evaluator decides from the user's words.
   */
  allowTestChanges?: boolean;
  /**
   * The message of the goal's commits. `{{title}}` and `{{id}}` are filled in.
   */
  commitMessage?: string;
  /**
   * A shell command that runs whenever the goal stops by itself, with `{goal}` as JSON on its input.
   */
  onStop?: string;
  /**
   * Shown to whoever works on the goal. A goal holds up to 20, of 16,000,000 base64 characters in all.
   *
   * @maxItems 20
   */
  images?: Image[];
}
/**
 * An image, in Pi's own shape.
 */
export interface Image {
  /**
   * Always `image`.
   */
  type: "image";
  /**
   * Its bytes, in base64.
   */
  data: string;
  /**
   * Its format.
   */
  mimeType: "image/png" | "image/jpeg" | "image/gif" | "image/webp";
}
/**
 * Params of a method that only names the goal.
 */
export interface GoalParams {
  /**
   * Refuse with `stale` unless this is the current goal.
   */
  goalId?: string;
}
/**
 * Params of goal/update. `limits` merges by key; other fields replace.
 */
export interface UpdateParams {
  /**
   * What to achieve.
   */
  objective?: string;
  /**
   * What must be true at the end. A string is a criterion with no check.
   *
   * @maxItems 200
   */
  criteria?: (string | CriterionSpec)[];
  /**
   * Globs, relative to the workspace, of files that the work must leave as they are.
   *
   * @maxItems 200
   */
  protect?: string[];
  /**
   * Merged by key.
   */
  limits?: LimitsSpec;
  /**
   * The evaluator's options, or false for none.
   */
  evaluator?: EvaluatorSpec | false;
  /**
   * How workers run.
   */
  worker?: WorkerSpec;
  /**
   * Work in a git worktree of the goal's own. Needs a mode with workers. Default: on for a pipeline in a git repository.
   */
  worktree?: WorktreeSpec | boolean;
  /**
   * For the pipeline mode.
   */
  pipeline?: PipelineSpec;
  /**
   * For the backlog mode.
   */
  backlog?: BacklogSpec;
  /**
   * Refuse with `stale` unless this is the current goal.
   */
  goalId?: string;
  /**
   * Refuse with `stale` unless this is the current revision.
   */
  ifRevision?: number;
  /**
   * Whether the checks may pass because tests changed. Default: the evaluator decides from the user's words.
   */
  allowTestChanges?: boolean;
  /**
   * The message of the goal's commits. `{{title}}` and `{{id}}` are filled in.
   */
  commitMessage?: string;
  /**
   * A shell command that runs whenever the goal stops by itself, with `{goal}` as JSON on its input.
   */
  onStop?: string;
}
/**
 * Params of goal/resume.
 */
export interface ResumeParams {
  /**
   * Refuse with `stale` unless this is the current goal.
   */
  goalId?: string;
  /**
   * An update.
   */
  limits?: LimitsSpec;
  /**
   * Text for whoever works on the goal.
   */
  message?: string;
  /**
   * Let the integrity signal of the last verdict pass.
   */
  allowSignal?: boolean;
}
/**
 * Params of goal/steer.
 */
export interface SteerParams {
  /**
   * Refuse with `stale` unless this is the current goal.
   */
  goalId?: string;
  /**
   * Text for whoever works on the goal.
   */
  message: string;
  /**
   * Shown to whoever works on the goal. A goal holds up to 20, of 16,000,000 base64 characters in all.
   *
   * @maxItems 20
   */
  images?: Image[];
}
/**
 * Params of goal/wait.
 */
export interface WaitParams {
  /**
   * Refuse with `stale` unless this is the current goal.
   */
  goalId?: string;
  /**
   * Answer after this long at the latest.
   */
  timeoutMs?: number;
}
/**
 * Params of goal/events.
 */
export interface EventsParams {
  /**
   * Give notifications with a higher seq than this.
   */
  after: number;
  /**
   * The most to give.
   */
  limit?: number;
}
/**
 * Params of the worker methods.
 */
export interface WorkerParams {
  /**
   * One worker. Default: all.
   */
  workerId?: string;
  /**
   * Refuse with `stale` unless this is the current goal.
   */
  goalId?: string;
}
/**
 * A goal.
 */
export interface GoalResult {
  /**
   * The goal after the change.
   */
  goal: Goal;
  /**
   * The number of the session's latest numbered notification.
   */
  seq: number;
}
/**
 * Result of goal/get.
 */
export interface GetResult {
  /**
   * null when there is none.
   */
  goal: Goal | null;
  /**
   * The number of the session's latest numbered notification.
   */
  seq: number;
}
/**
 * Result of goal/clear.
 */
export interface ClearResult {
  /**
   * Whether there was a goal.
   */
  cleared: boolean;
  /**
   * The number of the session's latest numbered notification.
   */
  seq: number;
}
/**
 * Result of goal/wait.
 */
export interface WaitResult {
  /**
   * null if it was cleared or replaced meanwhile.
   */
  goal: Goal | null;
  /**
   * Whether the goal is still active.
   */
  timedOut: boolean;
  /**
   * The number of the session's latest numbered notification.
   */
  seq: number;
}
/**
 * Result of goal/events.
 */
export interface EventsResult {
  /**
   * Oldest first, as many as fit a message.
   */
  events: NumberedEvent[];
  /**
   * Whether later ones were left out.
   */
  more: boolean;
  /**
   * The number of the session's latest numbered notification.
   */
  seq: number;
}
/**
 * A goal/updated notification.
 */
export interface GoalEvent {
  /**
   * Its method.
   */
  method: "goal/updated";
  /**
   * Its params.
   */
  params: GoalUpdated;
}
/**
 * A worker notification.
 */
export interface WorkerEvent {
  /**
   * Its method.
   */
  method: "subagent:started" | "subagent:complete";
  /**
   * Its params.
   */
  params: WorkerChanged;
}
/**
 * Result of the worker methods.
 */
export interface WorkersResult {
  /**
   * Oldest first.
   */
  workers: Worker[];
}
/**
 * Result of goal/artifacts.
 */
export interface ArtifactsResult {
  /**
   * The documents.
   */
  artifacts: Artifact[];
  /**
   * The number of the session's latest numbered notification.
   */
  seq: number;
  /**
   * A pipeline's plan and its tasks, as one Markdown text.
   */
  plan?: string;
}
/**
 * Params of goal/updated.
 */
export interface GoalUpdated {
  /**
   * This notification's number.
   */
  seq: number;
  /**
   * null after a clear.
   */
  goal: Goal | null;
}
/**
 * Params of subagent:started and subagent:complete.
 */
export interface WorkerChanged {
  /**
   * This notification's number.
   */
  seq: number;
  /**
   * The worker.
   */
  worker: Worker;
}
/**
 * Params of goal/progress.
 */
export interface GoalProgress {
  /**
   * The goal.
   */
  goalId: string;
  /**
   * Spent so far.
   */
  usage: Usage;
  /**
   * The tool that runs now.
   */
  currentTool: string | null;
  /**
   * The worker that runs now.
   */
  workerId: string | null;
  /**
   * The tool call or the check that runs now.
   */
  running?: Running | null;
}
/**
 * What a goal is running.
 */
export interface Running {
  /**
   * A model's tool call, or a shell command of the controller's.
   */
  kind: "tool" | "check";
  /**
   * Its command, or the tool's name and main argument, on one line.
   */
  text: string;
  /**
   * The ISO time at which it began.
   */
  since: string;
}
/**
 * Params of session/changed.
 */
export interface SessionChanged {
  /**
   * The session now.
   */
  session: Session;
  /**
   * Its goal.
   */
  goal: Goal | null;
  /**
   * The number of the session's latest numbered notification.
   */
  seq: number;
}
/**
 * A question from Pi or one of its extensions.
 */
export interface Dialog {
  /**
   * The kind of dialog.
   */
  method: "select" | "confirm" | "input" | "editor";
  /**
   * The question.
   */
  title: string;
  /**
   * More text, for confirm.
   */
  message?: string;
  /**
   * The choices, for select.
   */
  options?: string[];
  /**
   * A hint, for input.
   */
  placeholder?: string;
  /**
   * The starting text, for editor.
   */
  prefill?: string;
  /**
   * Milliseconds until Pi stops waiting.
   */
  timeout?: number;
  /**
   * Names the dialog. It is the same for each client that is asked.
   */
  id: string;
  /**
   * The worker that asks. null for any other dialog.
   */
  workerId: string | null;
}
/**
 * The answer to a dialog. With none of these set, it is declined.
 */
export interface DialogAnswer {
  /**
   * For select, input and editor.
   */
  value?: string;
  /**
   * For confirm.
   */
  confirmed?: boolean;
  /**
   * Declines any dialog.
   */
  cancelled?: boolean;
}
/**
 * One fault in the params.
 */
export interface Issue {
  /**
   * A JSON Pointer to the value.
   */
  path: string;
  /**
   * What is wrong with it.
   */
  message: string;
}
/**
 * Details of an error.
 */
export interface ErrorData {
  /**
   * For the contract's own errors.
   */
  code?: ErrorName;
  /**
   * For invalid params.
   */
  issues?: Issue[];
}
/**
 * A JSON-RPC error.
 */
export interface RpcError {
  /**
   * JSON-RPC's code, or -32001 to -32009.
   */
  code: number;
  /**
   * For people.
   */
  message: string;
  /**
   * For programs.
   */
  data?: ErrorData;
}
/**
 * What a host may call.
 */
export interface Methods {
  /**
   * Describe the server and its session. Optional and repeatable.
   */
  initialize: {
    params: InitializeParams;
    result: InitializeResult;
  };
  /**
   * Get the OpenRPC document.
   */
  "rpc.discover": {
    params: NoParams;
    result: DiscoverResult;
  };
  /**
   * Create a goal and start work on it.
   */
  "goal/create": {
    params: CreateParams;
    result: GoalResult;
  };
  /**
   * Read the goal.
   */
  "goal/get": {
    params: GoalParams;
    result: GetResult;
  };
  /**
   * Change the goal's spec.
   */
  "goal/update": {
    params: UpdateParams;
    result: GoalResult;
  };
  /**
   * End the work in flight and pause the goal.
   */
  "goal/pause": {
    params: GoalParams;
    result: GoalResult;
  };
  /**
   * Go on with a stopped goal.
   */
  "goal/resume": {
    params: ResumeParams;
    result: GoalResult;
  };
  /**
   * Send a message to whoever works on the goal. Ends a wait.
   */
  "goal/steer": {
    params: SteerParams;
    result: GoalResult;
  };
  /**
   * Mark the goal complete by hand, unverified.
   */
  "goal/complete": {
    params: GoalParams;
    result: GoalResult;
  };
  /**
   * End the work in flight and drop the goal.
   */
  "goal/clear": {
    params: GoalParams;
    result: ClearResult;
  };
  /**
   * Answer once the goal is not active.
   */
  "goal/wait": {
    params: WaitParams;
    result: WaitResult;
  };
  /**
   * Get the numbered notifications again.
   */
  "goal/events": {
    params: EventsParams;
    result: EventsResult;
  };
  /**
   * Skip the active stage or a task, on record. Tasks that depend on it are skipped too.
   */
  "goal/skip": {
    params: SkipParams;
    result: GoalResult;
  };
  /**
   * Read the documents that the stages produced.
   */
  "goal/artifacts": {
    params: GoalParams;
    result: ArtifactsResult;
  };
  /**
   * List this session's workers.
   */
  "worker/status": {
    params: WorkerParams;
    result: WorkersResult;
  };
  /**
   * Stop workers. Stopping the goal's own pauses the goal.
   */
  "worker/stop": {
    params: WorkerParams;
    result: WorkersResult;
  };
  /**
   * List the goal's attempts, with their verdicts and snapshots.
   */
  "goal/attempts": {
    params: AttemptsParams;
    result: AttemptsResult;
  };
  /**
   * Show what the goal changed.
   */
  "goal/diff": {
    params: DiffParams;
    result: DiffResult;
  };
  /**
   * Put the files that the goal changed back as they were after an attempt.
   */
  "goal/rollback": {
    params: RollbackParams;
    result: RollbackResult;
  };
  /**
   * Have a complete goal go on, with more to do.
   */
  "goal/reopen": {
    params: ReopenParams;
    result: GoalResult;
  };
  /**
   * Bring a worktree's result into the checkout.
   */
  "goal/accept": {
    params: AcceptParams;
    result: AcceptResult;
  };
  /**
   * Remove the goal, with the worktree and the branch that it made.
   */
  "goal/discard": {
    params: GoalParams;
    result: DiscardResult;
  };
  /**
   * List this project's goals, of every session.
   */
  "goal/list": {
    params: ListParams;
    result: ListResult;
  };
  /**
   * The goal's recent activity, for a host that comes late.
   */
  "goal/log": {
    params: LogParams;
    result: LogResult;
  };
  /**
   * Add tasks to an unfinished backlog. A stopped goal stays stopped. Sending the same task again adds nothing.
   */
  "goal/enqueue": {
    params: EnqueueParams;
    result: GoalResult;
  };
}
/**
 * Params of goal/skip.
 */
export interface SkipParams {
  /**
   * Refuse with `stale` unless this is the current goal.
   */
  goalId?: string;
  /**
   * The task to skip. Default: a pipeline's active stage; in a backlog the first task that is active, else set aside, else pending.
   */
  taskId?: string;
}
/**
 * Params of goal/attempts.
 */
export interface AttemptsParams {
  /**
   * Refuse with `stale` unless this is the current goal.
   */
  goalId?: string;
  /**
   * Give attempts with a higher number than this.
   */
  after?: number;
  /**
   * The most to give.
   */
  limit?: number;
}
/**
 * Result of goal/attempts.
 */
export interface AttemptsResult {
  /**
   * Oldest first.
   */
  attempts: Attempt[];
  /**
   * The snapshot from before the first attempt. null outside git.
   */
  startTree: string | null;
  /**
   * Whether later attempts were left out.
   */
  more: boolean;
  /**
   * The number of the session's latest numbered notification.
   */
  seq: number;
}
/**
 * One attempt, and what came of it.
 */
export interface Attempt {
  /**
   * Its number, from 1.
   */
  attempt: number;
  /**
   * The stage that it belonged to.
   */
  stage: string | null;
  /**
   * An ISO time.
   */
  startedAt: string;
  /**
   * An ISO time; null while it runs.
   */
  endedAt: string | null;
  /**
   * What it and its verification spent.
   */
  usage: WorkerUsage;
  /**
   * The model's last words in it.
   */
  report: string;
  /**
   * null if no verification followed.
   */
  verdict: Verdict | null;
  /**
   * The snapshot after it. null outside git and while it runs.
   */
  tree: string | null;
  /**
   * The first 200 files that it changed; null where `tree` is.
   */
  changedFiles: string[] | null;
}
/**
 * Params of goal/diff.
 */
export interface DiffParams {
  /**
   * Refuse with `stale` unless this is the current goal.
   */
  goalId?: string;
  /**
   * An attempt's number, or a tree. Default: 0, the start.
   */
  from?: string | number;
  /**
   * An attempt's number, or a tree. Default: the files now, or as the goal stopped.
   */
  to?: string | number;
  /**
   * Only these files or folders.
   *
   * @maxItems 1000
   */
  paths?: string[];
}
/**
 * Result of goal/diff.
 */
export interface DiffResult {
  /**
   * The files that differ, by path.
   */
  files: ChangedFile[];
  /**
   * A unified diff, as git prints it.
   */
  patch: string;
  /**
   * Whether some of the patch or the list was left out to fit a message.
   */
  truncated: boolean;
  /**
   * The number of the session's latest numbered notification.
   */
  seq: number;
}
/**
 * One file of a diff.
 */
export interface ChangedFile {
  /**
   * Relative to the workspace.
   */
  path: string;
  /**
   * A renamed file is one deleted and one added.
   */
  status: "added" | "modified" | "deleted";
  /**
   * Lines added; 0 for a binary file.
   */
  added: number;
  /**
   * Lines removed; 0 for a binary file.
   */
  removed: number;
}
/**
 * Params of goal/rollback.
 */
export interface RollbackParams {
  /**
   * Refuse with `stale` unless this is the current goal.
   */
  goalId?: string;
  /**
   * An attempt's number, or a tree.
   */
  to: string | number;
  /**
   * Also overwrite files that you changed after the goal stopped.
   */
  force?: boolean;
}
/**
 * Result of goal/rollback.
 */
export interface RollbackResult {
  /**
   * The goal after the change.
   */
  goal: Goal;
  /**
   * The tree that undoes this rollback.
   */
  previous: string;
  /**
   * The first 5,000 files that it wrote or removed.
   */
  files: string[];
  /**
   * The number of the session's latest numbered notification.
   */
  seq: number;
}
/**
 * Params of goal/reopen.
 */
export interface ReopenParams {
  /**
   * Refuse with `stale` unless this is the current goal.
   */
  goalId?: string;
  /**
   * What else must be done. It is verified as the objective is.
   */
  message: string;
  /**
   * Criteria to add.
   *
   * @maxItems 200
   */
  criteria?: (string | CriterionSpec)[];
  /**
   * An update.
   */
  limits?: LimitsSpec;
}
/**
 * Params of goal/accept.
 */
export interface AcceptParams {
  /**
   * Refuse with `stale` unless this is the current goal.
   */
  goalId?: string;
  /**
   * Accept a goal that is not complete.
   */
  unverified?: boolean;
}
/**
 * Result of goal/accept.
 */
export interface AcceptResult {
  /**
   * The goal after the change.
   */
  goal: Goal;
  /**
   * The commit on the current branch. null if nothing was left to commit.
   */
  commit: string | null;
  /**
   * Files that were written but not committed, since they hold your own work too.
   */
  uncommitted: string[];
  /**
   * What stayed behind in the worktree.
   */
  leftOut: LeftOut[];
  /**
   * The number of the session's latest numbered notification.
   */
  seq: number;
}
/**
 * Result of goal/discard.
 */
export interface DiscardResult {
  /**
   * false if there was no goal.
   */
  discarded: boolean;
  /**
   * The last snapshot of its files. null outside git.
   */
  tree: string | null;
  /**
   * The number of the session's latest numbered notification.
   */
  seq: number;
}
/**
 * Params of goal/list.
 */
export interface ListParams {
  /**
   * The most to give.
   */
  limit?: number;
}
/**
 * Result of goal/list.
 */
export interface ListResult {
  /**
   * This project's goals, newest first.
   */
  goals: GoalRow[];
}
/**
 * A goal in a list.
 */
export interface GoalRow {
  /**
   * The goal's id.
   */
  id: string;
  /**
   * Its objective, on one line of at most 200 characters.
   */
  objective: string;
  /**
   * Its mode.
   */
  mode: Mode;
  /**
   * Its status. A goal whose Pi is gone is never active.
   */
  status: Status;
  /**
   * Why it stopped.
   */
  reason: ReasonCode | null;
  /**
   * Attempts begun.
   */
  attempts: number;
  /**
   * Spent so far.
   */
  costUsd: number;
  /**
   * Whether the cost is an estimate.
   */
  estimated: boolean;
  /**
   * The folder that it was started in.
   */
  cwd: string;
  /**
   * The file of its Pi session.
   */
  session: string | null;
  /**
   * Its worktree's branch.
   */
  branch: string | null;
  /**
   * Whether its result was accepted.
   */
  accepted: boolean;
  /**
   * An ISO time.
   */
  createdAt: string;
  /**
   * An ISO time.
   */
  updatedAt: string;
}
/**
 * Params of goal/log.
 */
export interface LogParams {
  /**
   * Refuse with `stale` unless this is the current goal.
   */
  goalId?: string;
  /**
   * Give the items that follow this `index`. Default: the latest `limit` items.
   */
  after?: number;
  /**
   * The most to give.
   */
  limit?: number;
}
/**
 * Result of goal/log.
 */
export interface LogResult {
  /**
   * Oldest first. The latest 2,000 items are kept, up to 2 MB.
   */
  items: Activity[];
  /**
   * Whether later ones were left out.
   */
  more: boolean;
}
/**
 * One thing that an agent or a check did.
 */
export interface Activity {
  /**
   * Counts the goal's items from 1. goal/log takes it as `after`.
   */
  index: number;
  /**
   * When, as an ISO time.
   */
  at: string;
  /**
   * The goal.
   */
  goalId: string;
  /**
   * The attempt that it is part of. 0 before the first.
   */
  attempt: number;
  /**
   * Who: `main`, `evaluator`, a worker's role, `check`, `integrity` for a check that is run again on a copy with other tests, `user` for a steer, or `controller` for `lost`.
   */
  role: string;
  /**
   * The worker. null for the main agent, the evaluator, checks and steers.
   */
  workerId: string | null;
  /**
   * `lost` says that this connection read too slowly and missed items, the last of them `index`. goal/log may still have them.
   */
  kind: "text" | "thought" | "tool_start" | "tool_end" | "check_start" | "check_end" | "steer" | "declined" | "lost";
  /**
   * The same for a start and its end, and for the pieces of one reply. Unique in the goal.
   */
  id: string;
  /**
   * For text and thought: the next piece. For steer: the message, cut. For declined: the dialog's question. For tool_start and tool_end: the call on one line.
   */
  text?: string;
  /**
   * For tool_start and tool_end: the tool's name.
   */
  name?: string;
  /**
   * For tool_start: its arguments, with long values cut.
   */
  args?: {
    [k: string]: unknown;
  };
  /**
   * For tool_end: its result. For check_end: its evidence. Both are cut to 2,000 characters.
   */
  result?: string;
  /**
   * For tool_end and check_end: whether it succeeded. One that was ended early did not.
   */
  ok?: boolean;
  /**
   * For check_start and check_end: the criterion.
   */
  criterionId?: string;
  /**
   * For check_start and check_end: the shell command.
   */
  command?: string;
  /**
   * For check_end: what it found.
   */
  state?: "met" | "unmet" | "unknown";
  /**
   * For tool_end and check_end: how long it ran.
   */
  durationMs?: number;
  /**
   * For lost: how many items were missed.
   */
  count?: number;
}
/**
 * Params of goal/enqueue.
 */
export interface EnqueueParams {
  /**
   * Refuse with `stale` unless this is the current goal.
   */
  goalId?: string;
  /**
   * The tasks to add. They may depend on each other, and on those that the backlog has.
   *
   * @minItems 1
   * @maxItems 2000
   */
  tasks: Task[];
}
/**
 * What `goalctl serve` and a socket ask of their host.
 */
export interface HostMethods {
  /**
   * Answer one of Pi's dialogs.
   */
  "ui/dialog": {
    params: Dialog;
    result: DialogAnswer;
  };
}
/**
 * What a host is told.
 */
export interface Notifications {
  /**
   * The spec, status, activity or verdict changed.
   */
  "goal/updated": GoalUpdated;
  /**
   * A worker started.
   */
  "subagent:started": WorkerChanged;
  /**
   * A worker ended. Sent exactly once for each.
   */
  "subagent:complete": WorkerChanged;
  /**
   * Work goes on. At most 4 a second; not numbered.
   */
  "goal/progress": GoalProgress;
  /**
   * Pi moved to another session, or to another point in this one.
   */
  "session/changed": SessionChanged;
  /**
   * An agent or a check did something. Only after `initialize {activity: true}`; not numbered.
   */
  "goal/activity": Activity;
}
/**
 * The `goal` block of Pi's settings.
 */
export interface GoalSettings {
  /**
   * Default limits.
   */
  limits?: LimitsSpec;
  /**
   * Default options of the evaluator.
   */
  evaluator?: EvaluatorSpec;
  /**
   * Default options of the workers.
   */
  worker?: WorkerSpec;
  /**
   * A Markdown file that replaces the worker prompt; relative to the workspace, or under ~/.
   */
  workerPrompt?: string;
  /**
   * The waits after Pi's own retries have run out.
   *
   * @maxItems 100
   */
  retryDelaysSec?: number[];
  /**
   * Remind the model to call create_goal when a message holds `/goal …` or a `goal:` line.
   */
  inlineStart?: boolean;
  /**
   * When the model sees the goal tools. `always` keeps the provider's cache.
   */
  toolVisibility?: "always" | "after-first-goal";
  /**
   * Serve the contract on a local socket.
   */
  socket?: boolean;
  /**
   * A shell command that runs whenever the goal stops by itself, with `{goal}` as JSON on its input.
   */
  onStop?: string;
}
/**
 * The blocks of Pi's settings that pi-goalctl reads.
 */
export interface Settings {
  /**
   * Defaults for every goal.
   */
  goal?: GoalSettings;
  /**
   * Defaults for the pipeline mode.
   */
  ralplan?: PipelineSpec;
  [k: string]: unknown;
}
/**
 * One story of a backlog. Other keys are kept as they are.
 */
export interface Story {
  /**
   * Unique in the file.
   */
  id?: string | number;
  /**
   * One line.
   */
  title?: string;
  /**
   * What to build.
   */
  description?: string;
  /**
   * What must be true.
   *
   * @maxItems 200
   */
  acceptanceCriteria?: string[];
  /**
   * Lowest first; also `P1`, `high` and the like. Without one, last.
   */
  priority?: number | string;
  /**
   * Set by the controller once the story is verified.
   */
  passes?: boolean;
  /**
   * For the worker.
   */
  notes?: string | null;
  /**
   * The ids of the stories that must land first.
   */
  dependsOn?: (string | number)[];
  [k: string]: unknown;
}
/**
 * A backlog in ralph's prd.json format. Other keys are kept as they are. docs/tasks.md lists the other shapes that are read.
 */
export interface BacklogFile {
  /**
   * The branch that follows the commits. Without one, the goal gets a worktree and a branch of its own.
   */
  branchName?: string;
  /**
   * The stories.
   *
   * @minItems 1
   * @maxItems 2000
   */
  userStories: Story[];
  [k: string]: unknown;
}
/**
 * What a test runner reported, summed where one command runs several.
 */
export interface TestCounts {
  /**
   * Tests that passed.
   */
  passed: number;
  /**
   * Tests that failed.
   */
  failed: number;
  /**
   * Tests that did not run.
   */
  skipped: number;
}
/**
 * Params of the notification `$/cancelRequest`. From a host, it ends a goal/wait with the error -32800. To a host, it withdraws a ui/dialog.
 */
export interface CancelParams {
  /**
   * The request's JSON-RPC id.
   */
  id: string | number;
}
