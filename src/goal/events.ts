// Everything that can happen to a goal. reducer.ts says what each event does to the state.
import type {
  Criterion,
  Finding,
  LeftOut,
  Outcome,
  Reason,
  RoleUsage,
  WaitingFor,
  Worktree,
} from "../protocol/types.ts";
import type { Spec } from "./spec.ts";
import type { GoalState, Role } from "./state.ts";
import type { FileFacts, TaskRecord, Tip } from "./tasks/queue.ts";
import type { Baseline, Result, SignalReport, Trees } from "./work.ts";

export interface Judgement {
  findings: Finding[];
  /** The evaluator's key for what the worker cannot get past. */
  blocker?: string | undefined;
  /** The snapshot that it is about. */
  tree?: string | undefined;
  signals?: SignalReport | undefined;
  /** What more attempts are unlikely to cure. The same key three times in a row stops the goal for this reason. */
  obstacle?: { key: string; reason: Reason } | undefined;
}

/** What a host asked for, or what ended the work. */
type ControlEvent =
  | { type: "revised"; spec: Spec }
  | { type: "steered"; message: string }
  | { type: "imagesAdded"; images: GoalState["images"] }
  /** The user wrote to the main agent while the goal ran. */
  | { type: "chatted"; message: string }
  | { type: "reopened"; message: string; hasCheck: boolean }
  | { type: "signalsAllowed"; keys: string[]; by: "user" | "evaluator" }
  | { type: "resumed"; sessionModel: string; at: number }
  | { type: "stopped"; reason: Reason; outcome: Outcome; at: number };

type WorkspaceEvent =
  | ({ type: "workspacePrepared" } & Pick<GoalState, "workspace" | "ownsWorkspace" | "ownsBranch" | "startCommit">)
  /** The worktree was found at this path. One that was made again needs its set-up again. */
  | { type: "worktreeOpened"; workspace: Worktree; isNew: boolean }
  | { type: "setUpDone" }
  | { type: "treesNoted"; trees: Trees | null }
  /** The snapshots were lost with their repository, and begin again. */
  | { type: "repositoryReplaced"; startCommit: string | null }
  | { type: "baselineNoted"; baseline: Baseline }
  | { type: "resultCommitted"; result: Result }
  | { type: "rolledBack"; to: string }
  | { type: "accepted" }
  | { type: "protectionNoted"; protection: GoalState["protection"] };

type LoopEvent =
  | { type: "attemptBegan" }
  /** The attempt's work is over, however it ended, and its snapshot is taken. */
  | { type: "attemptClosed"; at: number }
  /** With `isHeld`, subagents still run, and the verification must wait for them. */
  | { type: "attemptEnded"; madeProgress: boolean; isHeld: boolean }
  /** The watchdog ended the main agent's run. No verification follows. */
  | { type: "attemptStalled"; madeProgress: boolean }
  | { type: "judged"; judgement: Judgement }
  /** The checks have run, but a limit or a fault kept the evaluator from answering. */
  | { type: "verificationCutShort"; findings: Finding[] }
  /** Everything is met, but the user sent a message that no attempt has seen yet. */
  | { type: "completionPutOff" }
  | { type: "waitBegan"; kind: WaitingFor["kind"]; until: number | null; note: string | null }
  | { type: "waitEnded" }
  /** Ends a wait for a set time, and leaves any other as it is. */
  | { type: "woken" }
  | { type: "providerFailed"; retryAt: number; note: string }
  | { type: "workerFailed" };

/** What an agent's run reports while it goes. */
type RunEvent =
  | { type: "turnsBegan"; count: number }
  | { type: "spent"; role: Role; usage: RoleUsage }
  /** A model had no prices, or a reply no usage. */
  | { type: "spendEstimated" }
  | { type: "providerAnswered" }
  | { type: "workerSucceeded" }
  | { type: "steersDelivered" }
  | { type: "reported"; text: string }
  | { type: "claimedComplete" };

type StageEvent =
  | { type: "stageEnded"; state: "complete" | "skipped" }
  | { type: "pipelineBegan"; projectChecks: Criterion[] }
  | { type: "planSubmitted"; artifacts: GoalState["artifacts"] }
  | { type: "artifactStored"; name: string; file: string }
  /** The plan is agreed, and the user is asked whether to carry it out. */
  | { type: "planOffered"; question: string }
  | { type: "planAnswered"; isApproved: boolean };

export interface Landing {
  tip: Tip;
  leftOut: LeftOut[];
  /** The tests that each check ran on the landed files. */
  counts: Baseline["counts"];
  /** Only if an integrity signal was allowed: the goal's original files, with the tests that this task changed. */
  original?: string | undefined;
}

export type QueueEvent =
  | { type: "queueOpened"; tip: Tip; branch: string; file: FileFacts | null }
  /** All the tasks, in order. Those in `reopened` are worked again, though they were complete. */
  | { type: "tasksListed"; tasks: TaskRecord[]; reopened?: string[] }
  | { type: "taskStarted"; id: string }
  | { type: "taskPlaced"; id: string; from: Tip; tree: string; path: string | null }
  /** A task's worker spent this. The goal has been charged already. */
  | { type: "taskCharged"; id: string; usage: RoleUsage }
  | { type: "taskLeft"; id: string; tree: string | undefined; at: number }
  | { type: "taskLanded"; id: string; landing: Landing }
  | { type: "taskSetAside"; id: string; reason: Reason }
  | { type: "taskSkipped"; id: string }
  /** Only tasks that were set aside are left, so the goal shows their verdict and signals. */
  | { type: "questionsAsked" }
  | { type: "branchFollowed"; tip: Tip }
  /** The user has committed on the branch, and later tasks build on that. */
  | { type: "branchMoved"; tip: Tip }
  /** A rollback is about to overwrite edits of the user's. `tree` is the tip with those. */
  | { type: "editsKept"; tree: string }
  | { type: "queueRewound"; past: GoalState }
  | { type: "queueDelivered" };

export type GoalEvent =
  | ControlEvent
  | WorkspaceEvent
  | LoopEvent
  | RunEvent
  | StageEvent
  | QueueEvent
  /** An event of the loop or of a run, for one task. */
  | { type: "inTask"; id: string; event: GoalEvent };
