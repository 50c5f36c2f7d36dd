// What the user's requests to the goal mean for its tasks.
import { NO_STREAKS } from "../progress.ts";
import { type GoalState, isAsleep } from "../state.ts";
import { begunTasks, CLOSING, type TaskWork, tasksThatAre } from "./queue.ts";
import { withWork } from "./task-goal.ts";
import { NEW_SHARE, withState } from "./transitions.ts";

function withEachWork(goal: GoalState, change: (work: TaskWork, id: string) => TaskWork): GoalState {
  return begunTasks(goal).reduce((next, [id, work]) => withWork(next, id, change(work, id)), goal);
}

function awake(work: TaskWork): TaskWork {
  return { ...work, activity: work.verificationPending ? "verifying" : "working", waitingFor: null };
}

/** Their setbacks still count, and those that were set aside stay so. */
export function tasksHandedOver(goal: GoalState): GoalState {
  return withEachWork(goal, awake);
}

/** Tasks that were set aside are tried again with a new share, and so is a last verification that had used its own. */
export function tasksResumed(goal: GoalState, wasOutOfAttempts: boolean): GoalState {
  const blocked = tasksThatAre(goal, "blocked").map(({ id }) => id);
  const fresh = withEachWork(goal, (work, id) => ({
    ...awake(work),
    streaks: NO_STREAKS,
    obstacle: null,
    used: blocked.includes(id) || (id === CLOSING && wasOutOfAttempts) ? NEW_SHARE : work.used,
  }));
  return blocked.reduce((next, id) => withState(next, id, { state: "pending" }), fresh);
}

export function tasksWoken(goal: GoalState): GoalState {
  return withEachWork(goal, (work) => (isAsleep(work) ? awake(work) : work));
}

/** A task whose signal the user has allowed needs no further attempt. */
export function tasksAllowed(goal: GoalState, keys: string[]): GoalState {
  return withEachWork(goal, (work) =>
    work.signals.open.some((key) => keys.includes(key)) ? { ...work, verificationPending: true } : work,
  );
}

/** What is asked on reopening is worked as the last verification's fixes are. */
export function tasksReopened(goal: GoalState): GoalState {
  const again = { verificationPending: false, claimed: false, verdict: null, used: NEW_SHARE };
  return withEachWork(goal, (work, id) => (id === CLOSING ? { ...work, ...again } : work));
}
