// How far one piece of work has come. A goal has this, and so has each of its tasks. It is stored.
import type { Goal, Reason, Verdict, WaitingFor } from "../protocol/types.ts";
import type { Baseline, SignalReport, Trees } from "./work.ts";

/** How many of each setback came in a row. */
export interface Streaks {
  noProgress: number;
  sameBlocker: number;
  onlyUnknown: number;
  workerFailures: number;
  providerFaults: number;
}

export const NO_STREAKS: Streaks = {
  noProgress: 0,
  sameBlocker: 0,
  onlyUnknown: 0,
  workerFailures: 0,
  providerFaults: 0,
};

export interface Progress {
  activity: Goal["activity"];
  waitingFor: WaitingFor | null;
  verdict: Verdict | null;
  streaks: Streaks;
  blocker: string | null;
  /** What stood in the way of the last `times` verdicts. */
  obstacle: { key: string; reason: Reason; times: number } | null;
  /** null from an attempt's start until its snapshot is taken. */
  attemptEndedAt: number | null;
  /** A verification comes before any further attempt. */
  verificationPending: boolean;
  /** The last attempt made a call that was new to the goal, or changed a file. */
  madeProgress: boolean;
  /** The last attempt reported `complete` for the current spec. */
  claimed: boolean;
  report: string;
  /** null outside git. */
  trees: Trees | null;
  baseline: Baseline | null;
  signals: SignalReport;
}

export function progressOf(source: Progress): Progress {
  const { activity, waitingFor, verdict, streaks, blocker, obstacle, attemptEndedAt } = source;
  const { verificationPending, madeProgress, claimed, report, trees, baseline, signals } = source;
  return {
    activity,
    waitingFor,
    verdict,
    streaks,
    blocker,
    obstacle,
    attemptEndedAt,
    verificationPending,
    madeProgress,
    claimed,
    report,
    trees,
    baseline,
    signals,
  };
}
