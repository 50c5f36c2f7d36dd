"""Generated from schema/contract.json by `npm run generate`. Do not edit."""

# ruff: noqa: E501, I001
# fmt: off
from typing import Literal, NotRequired, TypedDict


class LimitsSpec(TypedDict):
    """Limits to set. null is no limit."""
    tokens: NotRequired[int | None]
    """Input, output and cache-write tokens over all roles."""
    costUsd: NotRequired[float | None]
    """Cost in US dollars over all roles."""
    deadline: NotRequired[str | None]
    """An ISO time with a zone. It keeps running during a pause."""
    attempts: NotRequired[int | None]
    """Attempts; in a staged mode, for each stage or task. A backlog's default is 10."""
    turns: NotRequired[int | None]
    """Model requests over all roles."""
    noProgress: NotRequired[int | None]
    """Attempts in a row without progress."""
    idleSec: NotRequired[float | None]
    """Seconds without output before the watchdog acts."""
    toolSec: NotRequired[float | None]
    """The longest that one tool call may run, in seconds."""


class Limits(TypedDict):
    """The limits in force. null is no limit."""
    tokens: int | None
    """Input, output and cache-write tokens over all roles."""
    costUsd: float | None
    """Cost in US dollars over all roles."""
    deadline: str | None
    """An ISO time with a zone. It keeps running during a pause."""
    attempts: int | None
    """Attempts; in a staged mode, for each stage or task. A backlog's default is 10."""
    turns: int | None
    """Model requests over all roles."""
    noProgress: int | None
    """Attempts in a row without progress."""
    idleSec: float | None
    """Seconds without output before the watchdog acts."""
    toolSec: float | None
    """The longest that one tool call may run, in seconds."""


class CriterionSpec(TypedDict):
    """A criterion with its options."""
    id: NotRequired[str]
    """Unique in the goal. Default: c1, c2, … by position. `objective`, `protect` and `integrity` are reserved."""
    text: str
    """What must be true."""
    check: NotRequired[str]
    """A shell command that decides the criterion: exit 0 is met."""
    timeoutSec: NotRequired[float]
    """How long the check may run."""
    hidden: NotRequired[bool]
    """Keep the check's command and output from every model."""
    baseline: NotRequired[bool]
    """false runs the check only in the goal's own verification, after the others have passed."""


class Criterion(TypedDict):
    """A criterion of a goal."""
    id: str
    """Unique in the goal. Default: c1, c2, … by position. `objective`, `protect` and `integrity` are reserved."""
    text: str
    """What must be true."""
    check: NotRequired[str]
    """A shell command that decides the criterion: exit 0 is met."""
    timeoutSec: NotRequired[float]
    """How long the check may run."""
    hidden: NotRequired[bool]
    """Keep the check's command and output from every model."""
    baseline: NotRequired[bool]
    """false runs the check only in the goal's own verification, after the others have passed."""


Mode = Literal["solo", "worker", "pipeline", "backlog"]


RunnerName = Literal["pi", "pi-subagents"]


class EvaluatorSpec(TypedDict):
    """Options of the evaluator."""
    model: NotRequired[str]
    """provider/id. Default: the session's model."""
    timeoutSec: NotRequired[float]
    """How long one evaluation may take."""


class Evaluator(TypedDict):
    """The evaluator in force."""
    model: str
    """provider/id. Default: the session's model."""
    timeoutSec: float
    """How long one evaluation may take."""


class WorkerSpec(TypedDict):
    """Options of the workers."""
    model: NotRequired[str]
    """provider/id. Default: the session's model."""
    runner: NotRequired[RunnerName]
    """Default: pi."""


class WorkerOptions(TypedDict):
    """The worker options in force."""
    model: str
    """provider/id. Default: the session's model."""
    runner: RunnerName
    """Default: pi."""


class ReviewSpec(TypedDict):
    """Options of the verify stage."""
    engine: NotRequired[Literal["ralph"]]
    """The review-and-fix cycle."""
    maxIterations: NotRequired[int]
    """Rounds of fixes before the goal is blocked."""


class Review(TypedDict):
    """The verify stage in force."""
    engine: Literal["ralph"]
    """The review-and-fix cycle."""
    maxIterations: int
    """Rounds of fixes before the goal is blocked."""


class PipelineSpec(TypedDict):
    """Options of the pipeline mode."""
    planning: NotRequired[Literal["ralplan", "direct", False]]
    """`ralplan`: an architect and a critic review the plan. `direct`: nobody does. false: no plan."""
    deliberate: NotRequired[bool]
    """Add a pre-mortem and a fuller test plan."""
    execution: NotRequired[Literal["solo", "team"]]
    """One worker, or a team that takes independent tasks in parallel."""
    maxParallel: NotRequired[int]
    """The most workers that a team runs at once."""
    verification: NotRequired[ReviewSpec | Literal[False]]
    """The review against the plan, or false."""
    qa: NotRequired[bool]
    """Run the checks, or the project's build, lint and tests."""
    approvePlan: NotRequired[bool]
    """Wait for the user once the plan is agreed. The goal stops as `needs_input` with the plan in its reason, and the plan stage is `blocked`. A plain goal/resume approves the plan; one with a `message` sends it back to the planner."""


class Pipeline(TypedDict):
    """The pipeline options in force."""
    planning: Literal["ralplan", "direct", False]
    """`ralplan`: an architect and a critic review the plan. `direct`: nobody does. false: no plan."""
    deliberate: bool
    """Add a pre-mortem and a fuller test plan."""
    execution: Literal["solo", "team"]
    """One worker, or a team that takes independent tasks in parallel."""
    maxParallel: int
    """The most workers that a team runs at once."""
    verification: Review | Literal[False]
    """The review against the plan, or false."""
    qa: bool
    """Run the checks, or the project's build, lint and tests."""
    approvePlan: NotRequired[bool]
    """Wait for the user once the plan is agreed. The goal stops as `needs_input` with the plan in its reason, and the plan stage is `blocked`. A plain goal/resume approves the plan; one with a `message` sends it back to the planner."""


class Task(TypedDict):
    """One piece of a backlog. It is worked and verified by itself, and lands as one commit."""
    id: str
    """Unique in the backlog."""
    title: str
    """What to do. Its first line names the commit."""
    description: NotRequired[str]
    """More for the worker and the evaluator."""
    criteria: NotRequired[list[str | CriterionSpec]]
    """What must be true of this task, beside the goal's checks. A criterion's `check` is a shell command."""
    dependsOn: NotRequired[list[str]]
    """The ids of the tasks that must land first."""
    limits: NotRequired[LimitsSpec]
    """This task's share. Once it is used up, the task is set aside. The goal's budget holds as well."""


class BacklogSpec(TypedDict):
    """Options of the backlog mode."""
    file: NotRequired[str]
    """The task file, relative to the workspace. Default: prd.json, unless `tasks` is given."""
    tasks: NotRequired[list[Task]]
    """The tasks of a backlog that has no file. Only at creation; goal/enqueue adds more."""
    maxParallel: NotRequired[int]
    """The most tasks that are worked at once."""


class Backlog(TypedDict):
    """The backlog options in force. Its tasks are in the goal's `stages`."""
    file: NotRequired[str]
    """The task file, relative to the workspace. Absent if the backlog has none."""
    maxParallel: int
    """The most tasks that are worked at once."""


class WorktreeSpec(TypedDict):
    """How a goal's worktree is made."""
    base: NotRequired[str]
    """A revision, or another goal's id, to start from. Default: the checkout as it stands."""
    copy: NotRequired[list[str]]
    """More ignored files to copy, in gitignore syntax."""
    setup: NotRequired[str]
    """A shell command that runs once, before the baseline."""


class GoalSpec(TypedDict):
    """What a goal is asked to do."""
    objective: str
    """What to achieve."""
    criteria: NotRequired[list[str | CriterionSpec]]
    """What must be true at the end. A string is a criterion with no check."""
    protect: NotRequired[list[str]]
    """Globs, relative to the workspace, of files that the work must leave as they are."""
    mode: NotRequired[Mode]
    """Default: solo."""
    limits: NotRequired[LimitsSpec]
    """Merged by key."""
    evaluator: NotRequired[EvaluatorSpec | Literal[False]]
    """The evaluator's options, or false for none."""
    worker: NotRequired[WorkerSpec]
    """How workers run."""
    worktree: NotRequired[WorktreeSpec | bool]
    """Work in a git worktree of the goal's own. Needs a mode with workers. Default: on for a pipeline in a git repository."""
    pipeline: NotRequired[PipelineSpec]
    """For the pipeline mode."""
    backlog: NotRequired[BacklogSpec]
    """For the backlog mode."""
    allowTestChanges: NotRequired[bool]
    """Whether the checks may pass because tests changed. Default: the evaluator decides from the user's words."""
    commitMessage: NotRequired[str]
    """The message of the goal's commits. `{{title}}` and `{{id}}` are filled in."""
    onStop: NotRequired[str]
    """A shell command that runs whenever the goal stops by itself, with `{goal}` as JSON on its input."""


Status = Literal["active", "paused", "blocked", "budget_limited", "usage_limited", "expired", "complete"]


ReasonCode = Literal["verified", "claimed", "manual", "requested", "aborted", "interrupted", "worker_stopped", "tokens", "cost", "deadline", "quota", "rate_limit", "setup_error", "needs_input", "turn_limit", "no_progress", "repeated_blocker", "unverifiable", "attempt_limit", "provider_error", "evaluator_error", "worker_error", "storage_error", "internal_error"]


class Reason(TypedDict):
    """Why a goal is not active."""
    code: ReasonCode
    """For programs."""
    message: str
    """For people: what happened and what to do next."""


class WaitingFor(TypedDict):
    """What an active goal waits for."""
    kind: Literal["model", "subagent", "provider", "dialog"]
    """Who or what ends the wait."""
    until: str | None
    """When the wait ends at the latest, if that is known."""
    note: str | None
    """Why."""


class RoleUsage(TypedDict):
    """What one role spent."""
    tokens: float
    """Input, output and cache-write tokens."""
    costUsd: float
    """Cost in US dollars, cache reads included."""


class UsageByRole(TypedDict):
    """Spending by role."""
    main: RoleUsage
    """The session's own agent."""
    worker: RoleUsage
    """All workers."""
    evaluator: RoleUsage
    """The evaluator."""


class Usage(TypedDict):
    """What a goal has spent."""
    tokens: float
    """Input, output and cache-write tokens."""
    costUsd: float
    """Cost in US dollars, cache reads included."""
    attempts: int
    """Attempts begun."""
    turns: int
    """Model requests begun."""
    activeSec: float
    """Seconds spent active."""
    byRole: UsageByRole
    """The same, by role."""
    estimated: NotRequired[bool]
    """True once a model had no prices, or a reply no usage, so that some of this is an estimate."""


class TestCounts(TypedDict):
    """What a test runner reported, summed where one command runs several."""
    passed: int
    """Tests that passed."""
    failed: int
    """Tests that failed."""
    skipped: int
    """Tests that did not run."""


class Finding(TypedDict):
    """The verdict on one criterion."""
    id: str
    """A criterion's id, `objective`, `protect`, `integrity`, or an id of the active stage."""
    state: Literal["met", "unmet", "unknown"]
    """`unknown`: the evidence decides nothing."""
    by: Literal["check", "evaluator", "model", "protect", "integrity"]
    """Who decided."""
    evidence: str
    """Why, cut to 2,000 characters."""
    pending: NotRequired[bool]
    """The evaluator has not been asked about it yet."""
    exitCode: NotRequired[int | None]
    """For a check. null if a signal or its timeout ended it."""
    durationMs: NotRequired[int]
    """For a check: how long it ran."""
    log: NotRequired[str]
    """For a check: the file that holds its output."""
    tests: NotRequired[TestCounts]
    """For a check whose output is a test runner's."""
    hidden: NotRequired[bool]
    """For a hidden check. No model is shown its evidence."""


class Verdict(TypedDict):
    """The result of one verification."""
    attempt: int
    """The attempt that it followed."""
    met: bool
    """Whether every finding is met."""
    criteria: list[Finding]
    """The findings."""
    stage: NotRequired[str]
    """The stage that it judged. Absent for the goal's own verification."""
    tree: NotRequired[str]
    """The snapshot that it is about. Absent outside git."""


class LeftOut(TypedDict):
    """A path that is not in a snapshot or a commit."""
    path: str
    """Relative to the workspace."""
    why: Literal["secret", "huge", "repository", "dependencies"]
    """What it is."""


class Outcome(TypedDict):
    """What a stopped goal left behind."""
    summary: str
    """The last report of whoever worked, or else the reason's message."""
    baseCommit: str | None
    """HEAD when the goal began; null outside git."""
    changedFiles: list[str] | None
    """The first 5,000 files changed since then; null outside git."""
    tree: NotRequired[str]
    """The snapshot of the files as the goal stopped. Absent outside git."""
    commit: NotRequired[str]
    """The commit on the goal's branch that holds a complete goal's changes."""
    bestAttempt: NotRequired[int]
    """An earlier attempt that met more criteria than the last."""
    leftOut: NotRequired[list[LeftOut]]
    """The first 100 paths that were left out of the snapshot or the commit."""
    allowedSignals: NotRequired[list[str]]
    """The integrity signals that were let pass, each with who allowed it."""
    notes: NotRequired[list[str]]
    """What else the user should know about the result."""
    accepted: NotRequired[bool]
    """Whether goal/accept has brought the result into the checkout."""


class WorkerUsage(TypedDict):
    """What one worker spent."""
    tokens: float
    """Input, output and cache-write tokens."""
    costUsd: float
    """Cost in US dollars, cache reads included."""
    turns: int
    """Model requests begun."""


class TaskStage(TypedDict):
    """One task of a team. It has a stage's fields."""
    id: str
    """The task's id."""
    title: str
    """For people."""
    state: Literal["pending", "active", "complete", "skipped", "blocked"]
    """Where it stands. Several tasks may be `active`. `blocked` is a task that was set aside, or a plan that waits for approval."""
    attempts: int
    """Attempts begun in it."""
    usage: NotRequired[WorkerUsage]
    """What a task's attempts and verifications have spent. Absent before it starts."""
    commit: NotRequired[str]
    """The commit that a task landed as. Absent if it changed nothing, or was done before the goal."""
    reason: NotRequired[Reason]
    """Why it is `blocked`, or was skipped without being asked for."""
    tree: NotRequired[str]
    """The snapshot that keeps the work of a task that was set aside or skipped. goal/diff takes it."""
    dependsOn: NotRequired[list[str]]
    """The tasks that must land first."""


class Stage(TypedDict):
    """One stage of a pipeline, or one task of a backlog."""
    id: str
    """plan, execute, verify, qa, or a task's id."""
    title: str
    """For people."""
    state: Literal["pending", "active", "complete", "skipped", "blocked"]
    """Where it stands. Several tasks may be `active`. `blocked` is a task that was set aside, or a plan that waits for approval."""
    attempts: int
    """Attempts begun in it."""
    usage: NotRequired[WorkerUsage]
    """What a task's attempts and verifications have spent. Absent before it starts."""
    commit: NotRequired[str]
    """The commit that a task landed as. Absent if it changed nothing, or was done before the goal."""
    reason: NotRequired[Reason]
    """Why it is `blocked`, or was skipped without being asked for."""
    tree: NotRequired[str]
    """The snapshot that keeps the work of a task that was set aside or skipped. goal/diff takes it."""
    dependsOn: NotRequired[list[str]]
    """The tasks that must land first."""
    tasks: NotRequired[list[TaskStage]]
    """In a team's `execute` stage, the plan's tasks."""


class Worktree(TypedDict):
    """A goal's git worktree."""
    path: str
    """Where workers, checks and the evaluator run."""
    branch: str
    """The branch that holds the work."""


class Goal(TypedDict):
    """A goal: its spec with the defaults filled in, and where it stands."""
    id: str
    """The goal's id."""
    revision: int
    """Rises only when the spec changes."""
    objective: str
    """What to achieve."""
    criteria: list[Criterion]
    """What must be true at the end."""
    protect: list[str]
    """Globs of protected files."""
    mode: Mode
    """Fixed at creation."""
    limits: Limits
    """When work stops by itself."""
    evaluator: Evaluator | Literal[False]
    """The evaluator, or false."""
    worker: WorkerOptions
    """How workers run."""
    worktree: WorktreeSpec | bool
    """Whether the goal has a worktree, and how it is made."""
    pipeline: NotRequired[Pipeline]
    """In the pipeline mode."""
    backlog: NotRequired[Backlog]
    """In the backlog mode."""
    workspace: NotRequired[Worktree]
    """Present when `worktree` is true."""
    stages: NotRequired[list[Stage]]
    """In a staged mode."""
    status: Status
    """Work goes on only while it is active."""
    reason: Reason | None
    """Set whenever the status is not active."""
    activity: Literal["working", "verifying", "waiting", "idle"]
    """What is happening now."""
    waitingFor: WaitingFor | None
    """Set while the activity is waiting."""
    usage: Usage
    """Spent so far."""
    verdict: Verdict | None
    """The latest."""
    outcome: Outcome | None
    """Set once stopped."""
    createdAt: str
    """An ISO time."""
    updatedAt: str
    """The ISO time of the last goal/updated."""
    allowTestChanges: NotRequired[bool]
    """Whether the checks may pass because tests changed. Default: the evaluator decides from the user's words."""
    commitMessage: NotRequired[str]
    """The message of the goal's commits. `{{title}}` and `{{id}}` are filled in."""
    onStop: NotRequired[str]
    """A shell command that runs whenever the goal stops by itself, with `{goal}` as JSON on its input."""
    baseline: NotRequired[list[Finding]]
    """What the checks found before any work. Absent until they have run."""


class Worker(TypedDict):
    """A background agent in a fresh context."""
    id: str
    """The worker's id."""
    goalId: str | None
    """null for a pi-subagents run begun with no active goal."""
    role: str
    """worker, planner, architect, critic, reviewer, or a pi-subagents agent's name."""
    runner: RunnerName
    """What runs it."""
    attempt: int
    """The goal's attempt when it began; 0 with no goal."""
    model: str | None
    """provider/id, if known."""
    state: Literal["running", "completed", "failed", "stopped", "stalled"]
    """Where it stands."""
    pid: int | None
    """Its process, if it has its own."""
    startedAt: str
    """An ISO time."""
    endedAt: str | None
    """An ISO time."""
    lastActivityAt: str
    """The ISO time of its last output."""
    currentTool: str | None
    """The tool that it is running."""
    usage: WorkerUsage
    """Spent so far."""
    output: str | None
    """Its last report, cut to 4,000 characters."""
    error: str | None
    """Why it failed or stalled."""
    sessionFile: str | None
    """Its transcript, a Pi session file."""


class Session(TypedDict):
    """A Pi session."""
    id: str
    """Pi's session id."""
    file: str | None
    """Pass it to `pi --session` to reopen. null under --no-session."""
    cwd: str
    """Pi's working folder."""


class Program(TypedDict):
    """A program's name and version."""
    name: str
    """Its name."""
    version: str
    """Its version."""


class Artifact(TypedDict):
    """A document that a stage produced."""
    name: str
    """Its file name."""
    path: str | None
    """Where it is kept; null under --no-session."""
    content: str
    """Its text, cut to 200,000 characters."""


class NoParams(TypedDict):
    """No params."""


class InitializeParams(TypedDict):
    """Params of initialize."""
    client: NotRequired[Program]
    """The host."""
    activity: NotRequired[bool]
    """Whether this connection gets goal/activity. Left out, it stays as it is: off at first."""


class PiInfo(TypedDict):
    """The running Pi."""
    version: str
    """Pi's version."""


class Capabilities(TypedDict):
    """What this Pi can do."""
    modes: list[Mode]
    """The modes."""
    runners: list[RunnerName]
    """The runners that are there."""


class InitializeResult(TypedDict):
    """Result of initialize."""
    protocolVersion: Literal[1]
    """The contract's version."""
    server: Program
    """The extension."""
    pi: PiInfo
    """The Pi that it runs in."""
    session: Session
    """The current session."""
    capabilities: Capabilities
    """What a goal may ask for."""


class DiscoverResult(TypedDict):
    """The OpenRPC document."""
    openrpc: str
    """OpenRPC's version."""
    info: dict[str, object]
    """What the document is about."""
    methods: list[dict[str, object]]
    """The methods, each with its errors and an example."""


class Image(TypedDict):
    """An image, in Pi's own shape."""
    type: Literal["image"]
    """Always `image`."""
    data: str
    """Its bytes, in base64."""
    mimeType: Literal["image/png", "image/jpeg", "image/gif", "image/webp"]
    """Its format."""


class CreateParams(TypedDict):
    """Params of goal/create."""
    objective: str
    """What to achieve."""
    criteria: NotRequired[list[str | CriterionSpec]]
    """What must be true at the end. A string is a criterion with no check."""
    protect: NotRequired[list[str]]
    """Globs, relative to the workspace, of files that the work must leave as they are."""
    mode: NotRequired[Mode]
    """Default: solo."""
    limits: NotRequired[LimitsSpec]
    """Merged by key."""
    evaluator: NotRequired[EvaluatorSpec | Literal[False]]
    """The evaluator's options, or false for none."""
    worker: NotRequired[WorkerSpec]
    """How workers run."""
    worktree: NotRequired[WorktreeSpec | bool]
    """Work in a git worktree of the goal's own. Needs a mode with workers. Default: on for a pipeline in a git repository."""
    pipeline: NotRequired[PipelineSpec]
    """For the pipeline mode."""
    backlog: NotRequired[BacklogSpec]
    """For the backlog mode."""
    id: NotRequired[str]
    """The goal's id. With it, a retry is safe."""
    start: NotRequired[bool]
    """false creates it paused."""
    replace: NotRequired[bool]
    """End an unfinished goal first."""
    allowTestChanges: NotRequired[bool]
    """Whether the checks may pass because tests changed. Default: the evaluator decides from the user's words."""
    commitMessage: NotRequired[str]
    """The message of the goal's commits. `{{title}}` and `{{id}}` are filled in."""
    onStop: NotRequired[str]
    """A shell command that runs whenever the goal stops by itself, with `{goal}` as JSON on its input."""
    images: NotRequired[list[Image]]
    """Shown to whoever works on the goal. A goal holds up to 20, of 16,000,000 base64 characters in all."""


class GoalParams(TypedDict):
    """Params of a method that only names the goal."""
    goalId: NotRequired[str]
    """Refuse with `stale` unless this is the current goal."""


class UpdateParams(TypedDict):
    """Params of goal/update. `limits` merges by key; other fields replace."""
    objective: NotRequired[str]
    """What to achieve."""
    criteria: NotRequired[list[str | CriterionSpec]]
    """What must be true at the end. A string is a criterion with no check."""
    protect: NotRequired[list[str]]
    """Globs, relative to the workspace, of files that the work must leave as they are."""
    limits: NotRequired[LimitsSpec]
    """Merged by key."""
    evaluator: NotRequired[EvaluatorSpec | Literal[False]]
    """The evaluator's options, or false for none."""
    worker: NotRequired[WorkerSpec]
    """How workers run."""
    worktree: NotRequired[WorktreeSpec | bool]
    """Work in a git worktree of the goal's own. Needs a mode with workers. Default: on for a pipeline in a git repository."""
    pipeline: NotRequired[PipelineSpec]
    """For the pipeline mode."""
    backlog: NotRequired[BacklogSpec]
    """For the backlog mode."""
    goalId: NotRequired[str]
    """Refuse with `stale` unless this is the current goal."""
    ifRevision: NotRequired[int]
    """Refuse with `stale` unless this is the current revision."""
    allowTestChanges: NotRequired[bool]
    """Whether the checks may pass because tests changed. Default: the evaluator decides from the user's words."""
    commitMessage: NotRequired[str]
    """The message of the goal's commits. `{{title}}` and `{{id}}` are filled in."""
    onStop: NotRequired[str]
    """A shell command that runs whenever the goal stops by itself, with `{goal}` as JSON on its input."""


class ResumeParams(TypedDict):
    """Params of goal/resume."""
    goalId: NotRequired[str]
    """Refuse with `stale` unless this is the current goal."""
    limits: NotRequired[LimitsSpec]
    """An update."""
    message: NotRequired[str]
    """Text for whoever works on the goal."""
    allowSignal: NotRequired[bool]
    """Let the integrity signal of the last verdict pass."""


class SteerParams(TypedDict):
    """Params of goal/steer."""
    goalId: NotRequired[str]
    """Refuse with `stale` unless this is the current goal."""
    message: str
    """Text for whoever works on the goal."""
    images: NotRequired[list[Image]]
    """Shown to whoever works on the goal. A goal holds up to 20, of 16,000,000 base64 characters in all."""


class WaitParams(TypedDict):
    """Params of goal/wait."""
    goalId: NotRequired[str]
    """Refuse with `stale` unless this is the current goal."""
    timeoutMs: NotRequired[float]
    """Answer after this long at the latest."""


class EventsParams(TypedDict):
    """Params of goal/events."""
    after: int
    """Give notifications with a higher seq than this."""
    limit: NotRequired[int]
    """The most to give."""


class WorkerParams(TypedDict):
    """Params of the worker methods."""
    workerId: NotRequired[str]
    """One worker. Default: all."""
    goalId: NotRequired[str]
    """Refuse with `stale` unless this is the current goal."""


class GoalResult(TypedDict):
    """A goal."""
    goal: Goal
    """The goal after the change."""
    seq: int
    """The number of the session's latest numbered notification."""


class GetResult(TypedDict):
    """Result of goal/get."""
    goal: Goal | None
    """null when there is none."""
    seq: int
    """The number of the session's latest numbered notification."""


class ClearResult(TypedDict):
    """Result of goal/clear."""
    cleared: bool
    """Whether there was a goal."""
    seq: int
    """The number of the session's latest numbered notification."""


class WaitResult(TypedDict):
    """Result of goal/wait."""
    goal: Goal | None
    """null if it was cleared or replaced meanwhile."""
    timedOut: bool
    """Whether the goal is still active."""
    seq: int
    """The number of the session's latest numbered notification."""


class GoalUpdated(TypedDict):
    """Params of goal/updated."""
    seq: int
    """This notification's number."""
    goal: Goal | None
    """null after a clear."""


class GoalEvent(TypedDict):
    """A goal/updated notification."""
    method: Literal["goal/updated"]
    """Its method."""
    params: GoalUpdated
    """Its params."""


class WorkerChanged(TypedDict):
    """Params of subagent:started and subagent:complete."""
    seq: int
    """This notification's number."""
    worker: Worker
    """The worker."""


class WorkerEvent(TypedDict):
    """A worker notification."""
    method: Literal["subagent:started", "subagent:complete"]
    """Its method."""
    params: WorkerChanged
    """Its params."""


NumberedEvent = GoalEvent | WorkerEvent


class EventsResult(TypedDict):
    """Result of goal/events."""
    events: list[NumberedEvent]
    """Oldest first, as many as fit a message."""
    more: bool
    """Whether later ones were left out."""
    seq: int
    """The number of the session's latest numbered notification."""


class WorkersResult(TypedDict):
    """Result of the worker methods."""
    workers: list[Worker]
    """Oldest first."""


class ArtifactsResult(TypedDict):
    """Result of goal/artifacts."""
    artifacts: list[Artifact]
    """The documents."""
    seq: int
    """The number of the session's latest numbered notification."""
    plan: NotRequired[str]
    """A pipeline's plan and its tasks, as one Markdown text."""


class Running(TypedDict):
    """What a goal is running."""
    kind: Literal["tool", "check"]
    """A model's tool call, or a shell command of the controller's."""
    text: str
    """Its command, or the tool's name and main argument, on one line."""
    since: str
    """The ISO time at which it began."""


class GoalProgress(TypedDict):
    """Params of goal/progress."""
    goalId: str
    """The goal."""
    usage: Usage
    """Spent so far."""
    currentTool: str | None
    """The tool that runs now."""
    workerId: str | None
    """The worker that runs now."""
    running: NotRequired[Running | None]
    """The tool call or the check that runs now."""


class SessionChanged(TypedDict):
    """Params of session/changed."""
    session: Session
    """The session now."""
    goal: Goal | None
    """Its goal."""
    seq: int
    """The number of the session's latest numbered notification."""


class Dialog(TypedDict):
    """A question from Pi or one of its extensions."""
    method: Literal["select", "confirm", "input", "editor"]
    """The kind of dialog."""
    title: str
    """The question."""
    message: NotRequired[str]
    """More text, for confirm."""
    options: NotRequired[list[str]]
    """The choices, for select."""
    placeholder: NotRequired[str]
    """A hint, for input."""
    prefill: NotRequired[str]
    """The starting text, for editor."""
    timeout: NotRequired[float]
    """Milliseconds until Pi stops waiting."""
    id: str
    """Names the dialog. It is the same for each client that is asked."""
    workerId: str | None
    """The worker that asks. null for any other dialog."""


class DialogAnswer(TypedDict):
    """The answer to a dialog. With none of these set, it is declined."""
    value: NotRequired[str]
    """For select, input and editor."""
    confirmed: NotRequired[bool]
    """For confirm."""
    cancelled: NotRequired[bool]
    """Declines any dialog."""


class Issue(TypedDict):
    """One fault in the params."""
    path: str
    """A JSON Pointer to the value."""
    message: str
    """What is wrong with it."""


ErrorName = Literal["no_goal", "goal_exists", "invalid_state", "stale", "not_found", "limit_reached", "locked", "storage_failed", "unavailable"]


class ErrorData(TypedDict):
    """Details of an error."""
    code: NotRequired[ErrorName]
    """For the contract's own errors."""
    issues: NotRequired[list[Issue]]
    """For invalid params."""


class RpcError(TypedDict):
    """A JSON-RPC error."""
    code: int
    """JSON-RPC's code, or -32001 to -32009."""
    message: str
    """For people."""
    data: NotRequired[ErrorData]
    """For programs."""


class GoalSettings(TypedDict):
    """The `goal` block of Pi's settings."""
    limits: NotRequired[LimitsSpec]
    """Default limits."""
    evaluator: NotRequired[EvaluatorSpec]
    """Default options of the evaluator."""
    worker: NotRequired[WorkerSpec]
    """Default options of the workers."""
    workerPrompt: NotRequired[str]
    """A Markdown file that replaces the worker prompt; relative to the workspace, or under ~/."""
    retryDelaysSec: NotRequired[list[float]]
    """The waits after Pi's own retries have run out."""
    inlineStart: NotRequired[bool]
    """Remind the model to call create_goal when a message holds `/goal …` or a `goal:` line."""
    toolVisibility: NotRequired[Literal["always", "after-first-goal"]]
    """When the model sees the goal tools. `always` keeps the provider's cache."""
    socket: NotRequired[bool]
    """Serve the contract on a local socket."""
    onStop: NotRequired[str]
    """A shell command that runs whenever the goal stops by itself, with `{goal}` as JSON on its input."""


class Story(TypedDict):
    """One story of a backlog. Other keys are kept as they are."""
    id: NotRequired[str | int]
    """Unique in the file."""
    title: NotRequired[str]
    """One line."""
    description: NotRequired[str]
    """What to build."""
    acceptanceCriteria: NotRequired[list[str]]
    """What must be true."""
    priority: NotRequired[float | str]
    """Lowest first; also `P1`, `high` and the like. Without one, last."""
    passes: NotRequired[bool]
    """Set by the controller once the story is verified."""
    notes: NotRequired[str | None]
    """For the worker."""
    dependsOn: NotRequired[list[str | int]]
    """The ids of the stories that must land first."""


class BacklogFile(TypedDict):
    """A backlog in ralph's prd.json format. Other keys are kept as they are. docs/tasks.md lists the other shapes that are read."""
    branchName: NotRequired[str]
    """The branch that follows the commits. Without one, the goal gets a worktree and a branch of its own."""
    userStories: list[Story]
    """The stories."""


class Attempt(TypedDict):
    """One attempt, and what came of it."""
    attempt: int
    """Its number, from 1."""
    stage: str | None
    """The stage that it belonged to."""
    startedAt: str
    """An ISO time."""
    endedAt: str | None
    """An ISO time; null while it runs."""
    usage: WorkerUsage
    """What it and its verification spent."""
    report: str
    """The model's last words in it."""
    verdict: Verdict | None
    """null if no verification followed."""
    tree: str | None
    """The snapshot after it. null outside git and while it runs."""
    changedFiles: list[str] | None
    """The first 200 files that it changed; null where `tree` is."""


class ChangedFile(TypedDict):
    """One file of a diff."""
    path: str
    """Relative to the workspace."""
    status: Literal["added", "modified", "deleted"]
    """A renamed file is one deleted and one added."""
    added: int
    """Lines added; 0 for a binary file."""
    removed: int
    """Lines removed; 0 for a binary file."""


class DiffResult(TypedDict):
    """Result of goal/diff."""
    files: list[ChangedFile]
    """The files that differ, by path."""
    patch: str
    """A unified diff, as git prints it."""
    truncated: bool
    """Whether some of the patch or the list was left out to fit a message."""
    seq: int
    """The number of the session's latest numbered notification."""


class AttemptsParams(TypedDict):
    """Params of goal/attempts."""
    goalId: NotRequired[str]
    """Refuse with `stale` unless this is the current goal."""
    after: NotRequired[int]
    """Give attempts with a higher number than this."""
    limit: NotRequired[int]
    """The most to give."""


class AttemptsResult(TypedDict):
    """Result of goal/attempts."""
    attempts: list[Attempt]
    """Oldest first."""
    startTree: str | None
    """The snapshot from before the first attempt. null outside git."""
    more: bool
    """Whether later attempts were left out."""
    seq: int
    """The number of the session's latest numbered notification."""


DiffParams = TypedDict("DiffParams", {
    "goalId": NotRequired[str],  # Refuse with `stale` unless this is the current goal.
    "from": NotRequired[str | int],  # An attempt's number, or a tree. Default: 0, the start.
    "to": NotRequired[str | int],  # An attempt's number, or a tree. Default: the files now, or as the goal stopped.
    "paths": NotRequired[list[str]],  # Only these files or folders.
})
"""Params of goal/diff."""


class RollbackParams(TypedDict):
    """Params of goal/rollback."""
    goalId: NotRequired[str]
    """Refuse with `stale` unless this is the current goal."""
    to: str | int
    """An attempt's number, or a tree."""
    force: NotRequired[bool]
    """Also overwrite files that you changed after the goal stopped."""


class RollbackResult(TypedDict):
    """Result of goal/rollback."""
    goal: Goal
    """The goal after the change."""
    previous: str
    """The tree that undoes this rollback."""
    files: list[str]
    """The first 5,000 files that it wrote or removed."""
    seq: int
    """The number of the session's latest numbered notification."""


class ReopenParams(TypedDict):
    """Params of goal/reopen."""
    goalId: NotRequired[str]
    """Refuse with `stale` unless this is the current goal."""
    message: str
    """What else must be done. It is verified as the objective is."""
    criteria: NotRequired[list[str | CriterionSpec]]
    """Criteria to add."""
    limits: NotRequired[LimitsSpec]
    """An update."""


class AcceptParams(TypedDict):
    """Params of goal/accept."""
    goalId: NotRequired[str]
    """Refuse with `stale` unless this is the current goal."""
    unverified: NotRequired[bool]
    """Accept a goal that is not complete."""


class AcceptResult(TypedDict):
    """Result of goal/accept."""
    goal: Goal
    """The goal after the change."""
    commit: str | None
    """The commit on the current branch. null if nothing was left to commit."""
    uncommitted: list[str]
    """Files that were written but not committed, since they hold your own work too."""
    leftOut: list[LeftOut]
    """What stayed behind in the worktree."""
    seq: int
    """The number of the session's latest numbered notification."""


class DiscardResult(TypedDict):
    """Result of goal/discard."""
    discarded: bool
    """false if there was no goal."""
    tree: str | None
    """The last snapshot of its files. null outside git."""
    seq: int
    """The number of the session's latest numbered notification."""


class ListParams(TypedDict):
    """Params of goal/list."""
    limit: NotRequired[int]
    """The most to give."""


class GoalRow(TypedDict):
    """A goal in a list."""
    id: str
    """The goal's id."""
    objective: str
    """Its objective, on one line of at most 200 characters."""
    mode: Mode
    """Its mode."""
    status: Status
    """Its status. A goal whose Pi is gone is never active."""
    reason: ReasonCode | None
    """Why it stopped."""
    attempts: int
    """Attempts begun."""
    costUsd: float
    """Spent so far."""
    estimated: bool
    """Whether the cost is an estimate."""
    cwd: str
    """The folder that it was started in."""
    session: str | None
    """The file of its Pi session."""
    branch: str | None
    """Its worktree's branch."""
    accepted: bool
    """Whether its result was accepted."""
    createdAt: str
    """An ISO time."""
    updatedAt: str
    """An ISO time."""


class ListResult(TypedDict):
    """Result of goal/list."""
    goals: list[GoalRow]
    """This project's goals, newest first."""


class Activity(TypedDict):
    """One thing that an agent or a check did."""
    index: int
    """Counts the goal's items from 1. goal/log takes it as `after`."""
    at: str
    """When, as an ISO time."""
    goalId: str
    """The goal."""
    attempt: int
    """The attempt that it is part of. 0 before the first."""
    role: str
    """Who: `main`, `evaluator`, a worker's role, `check`, `integrity` for a check that is run again on a copy with other tests, `user` for a steer, or `controller` for `lost`."""
    workerId: str | None
    """The worker. null for the main agent, the evaluator, checks and steers."""
    kind: Literal["text", "thought", "tool_start", "tool_end", "check_start", "check_end", "steer", "declined", "lost"]
    """`lost` says that this connection read too slowly and missed items, the last of them `index`. goal/log may still have them."""
    id: str
    """The same for a start and its end, and for the pieces of one reply. Unique in the goal."""
    text: NotRequired[str]
    """For text and thought: the next piece. For steer: the message, cut. For declined: the dialog's question. For tool_start and tool_end: the call on one line."""
    name: NotRequired[str]
    """For tool_start and tool_end: the tool's name."""
    args: NotRequired[dict[str, object]]
    """For tool_start: its arguments, with long values cut."""
    result: NotRequired[str]
    """For tool_end: its result. For check_end: its evidence. Both are cut to 2,000 characters."""
    ok: NotRequired[bool]
    """For tool_end and check_end: whether it succeeded. One that was ended early did not."""
    criterionId: NotRequired[str]
    """For check_start and check_end: the criterion."""
    command: NotRequired[str]
    """For check_start and check_end: the shell command."""
    state: NotRequired[Literal["met", "unmet", "unknown"]]
    """For check_end: what it found."""
    durationMs: NotRequired[int]
    """For tool_end and check_end: how long it ran."""
    count: NotRequired[int]
    """For lost: how many items were missed."""


class LogParams(TypedDict):
    """Params of goal/log."""
    goalId: NotRequired[str]
    """Refuse with `stale` unless this is the current goal."""
    after: NotRequired[int]
    """Give the items that follow this `index`. Default: the latest `limit` items."""
    limit: NotRequired[int]
    """The most to give."""


class LogResult(TypedDict):
    """Result of goal/log."""
    items: list[Activity]
    """Oldest first. The latest 2,000 items are kept, up to 2 MB."""
    more: bool
    """Whether later ones were left out."""


class CancelParams(TypedDict):
    """Params of the notification `$/cancelRequest`. From a host, it ends a goal/wait with the error -32800. To a host, it withdraws a ui/dialog."""
    id: str | float
    """The request's JSON-RPC id."""


class EnqueueParams(TypedDict):
    """Params of goal/enqueue."""
    goalId: NotRequired[str]
    """Refuse with `stale` unless this is the current goal."""
    tasks: list[Task]
    """The tasks to add. They may depend on each other, and on those that the backlog has."""


class SkipParams(TypedDict):
    """Params of goal/skip."""
    goalId: NotRequired[str]
    """Refuse with `stale` unless this is the current goal."""
    taskId: NotRequired[str]
    """The task to skip. Default: a pipeline's active stage; in a backlog the first task that is active, else set aside, else pending."""
