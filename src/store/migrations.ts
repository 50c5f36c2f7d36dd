// How the state of an earlier format becomes today's. A stored field is renamed, added or removed only here.
import { type Spec, TOOL_SEC } from "../goal/spec.ts";
import type { SessionState } from "../goal/state.ts";
import { NO_SIGNALS } from "../goal/work.ts";
import type { Verdict, Worktree } from "../protocol/types.ts";

type StoredGoal = Record<string, unknown>;

/** Format 1 marked a criterion that the evaluator had not seen with this sentence alone. */
const NOT_JUDGED_IN_1 = "Not judged: the evaluator has not been asked.";

function from1To2({ owed, since, needsPrices: _, base, mergedTasks, uncommitted, ...goal }: StoredGoal): StoredGoal {
  const inGit = base as { commit: string | null; dirtyFile: string | null } | null;
  const spec = goal.spec as Spec;
  const verdict = goal.verdict as Verdict | null;
  const criteria = verdict?.criteria.map((finding) =>
    finding.evidence === NOT_JUDGED_IN_1 ? { ...finding, pending: true } : finding,
  );
  return {
    ...goal,
    spec: {
      ...spec,
      limits: { ...spec.limits, toolSec: TOOL_SEC },
      ...(spec.backlog && { backlog: { ...spec.backlog, maxParallel: 1 } }),
    },
    planQuestion: null,
    // The queue needs git, so it is made when the goal is resumed.
    queue: null,
    beforeQueue: spec.backlog || spec.pipeline?.execution === "team" ? { merged: mergedTasks, uncommitted } : null,
    isEstimated: false,
    verdict: verdict && { ...verdict, criteria },
    verificationPending: owed,
    statusChangedAt: since,
    madeProgress: true,
    isPrepared: true,
    isSetUp: false,
    ownsBranch: !!goal.ownsWorkspace && (goal.workspace as Worktree | null)?.branch === `goal/${goal.key}`,
    startCommit: inGit?.commit ?? null,
    beforeSnapshots: inGit && { dirtyFile: inGit.dirtyFile },
    trees: null,
    obstacle: null,
    best: null,
    // Format 1 did not note an attempt's end. It shows in what the goal did next.
    attemptEndedAt: goal.activity === "working" && goal.attempts !== 0 ? null : goal.updatedAt,
    chat: {},
    images: [],
    followUps: [],
    isFollowUpUnchecked: false,
    baseline: null,
    signals: NO_SIGNALS,
    allowedSignals: {},
    result: null,
    earlierResults: [],
    rolledBack: null,
  };
}

/** The first takes format 1 to 2, the next 2 to 3, and so on. */
const MIGRATIONS = [from1To2];

export const FORMAT = MIGRATIONS.length + 1;

export function migrated(state: SessionState, format: number): SessionState {
  if (format === FORMAT || !state.goal) return state;
  const stored: StoredGoal = { ...state.goal };
  const goal = MIGRATIONS.slice(format - 1).reduce((earlier, migrate) => migrate(earlier), stored);
  return { ...state, goal: goal as unknown as SessionState["goal"] };
}
