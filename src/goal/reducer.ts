// The one place where a goal's state changes.
import { OUTPUT_CHARS, truncate } from "../text/strings.ts";
import type { GoalEvent } from "./events.ts";
import { planAnswered, stageEnded, withPipelineStages } from "./stages.ts";
import { addUsage, type GoalState } from "./state.ts";
import { tasksAllowed } from "./tasks/control.ts";
import { inTask } from "./tasks/task-goal.ts";
import { reduceQueue } from "./tasks/transitions.ts";
import {
  accepted,
  attemptBegun,
  busy,
  reopened,
  resumed,
  revised,
  rolledBack,
  steered,
  stopped,
  waiting,
  withLatest,
  withStreaks,
  woken,
} from "./transitions.ts";
import { judged, withFindings } from "./verdicts.ts";

export function reduce(goal: GoalState, event: GoalEvent): GoalState {
  switch (event.type) {
    case "revised":
      return revised(goal, event.spec);
    case "steered":
      return steered(goal, event.message);
    case "imagesAdded":
      return { ...goal, images: [...goal.images, ...event.images] };
    case "chatted":
      return { ...goal, chat: withLatest(goal.chat, event.message) };
    case "reopened":
      return reopened(goal, event.message, event.hasCheck);
    case "signalsAllowed": {
      const allowed = Object.fromEntries(event.keys.map((key) => [key, event.by]));
      const next = { ...goal, allowedSignals: { ...goal.allowedSignals, ...allowed }, verificationPending: true };
      return tasksAllowed(next, event.keys);
    }
    case "resumed":
      return resumed(goal, event.sessionModel, event.at);
    case "stopped":
      return stopped(goal, event.reason, event.outcome, event.at);

    case "workspacePrepared": {
      const { workspace, ownsWorkspace, ownsBranch, startCommit } = event;
      return { ...goal, workspace, ownsWorkspace, ownsBranch, startCommit, isPrepared: true };
    }
    case "worktreeOpened":
      return { ...goal, workspace: event.workspace, isSetUp: goal.isSetUp && !event.isNew };
    case "setUpDone":
      return { ...goal, isSetUp: true };
    case "treesNoted":
      return { ...goal, trees: event.trees, beforeSnapshots: null };
    case "repositoryReplaced":
      return { ...goal, startCommit: event.startCommit, best: null };
    case "baselineNoted":
      return { ...goal, baseline: event.baseline };
    case "resultCommitted":
      return { ...goal, result: event.result };
    case "rolledBack":
      return rolledBack(goal, event.to);
    case "accepted":
      return accepted(goal);
    case "protectionNoted":
      return { ...goal, protection: event.protection };

    case "attemptBegan":
      return attemptBegun(goal);
    case "attemptClosed":
      return { ...goal, attemptEndedAt: goal.attemptEndedAt ?? event.at };
    case "attemptEnded": {
      const ended = { ...goal, verificationPending: true, madeProgress: event.madeProgress };
      return event.isHeld ? ended : busy(ended);
    }
    case "attemptStalled":
      return withStreaks(goal, { noProgress: event.madeProgress ? 0 : goal.streaks.noProgress + 1 });
    case "judged":
      return judged(goal, event.judgement);
    case "verificationCutShort":
      return withFindings(goal, event.findings);
    case "completionPutOff":
      return { ...goal, verificationPending: false };
    case "waitBegan":
      return waiting(goal, event.kind, event.until, event.note);
    case "waitEnded":
      return busy(goal);
    case "woken":
      return woken(goal);
    case "providerFailed": {
      const counted = withStreaks(goal, { providerFaults: goal.streaks.providerFaults + 1 });
      return waiting(counted, "provider", event.retryAt, event.note);
    }
    case "workerFailed":
      return withStreaks(goal, { workerFailures: goal.streaks.workerFailures + 1 });

    case "turnsBegan":
      return { ...goal, turns: goal.turns + event.count };
    case "spent":
      return { ...goal, spent: { ...goal.spent, [event.role]: addUsage(goal.spent[event.role], event.usage) } };
    case "spendEstimated":
      return { ...goal, isEstimated: true };
    case "providerAnswered":
      return withStreaks(goal, { providerFaults: 0 });
    case "workerSucceeded":
      return withStreaks(goal, { workerFailures: 0 });
    case "steersDelivered":
      return { ...goal, steersRead: goal.steersSent };
    case "reported":
      return event.text ? { ...goal, report: truncate(event.text, OUTPUT_CHARS) } : goal;
    case "claimedComplete":
      return { ...goal, claimed: true };

    case "stageEnded":
      return stageEnded(goal, event.state);
    case "pipelineBegan":
      return withPipelineStages({ ...goal, projectChecks: event.projectChecks });
    case "planSubmitted":
      return { ...goal, artifacts: event.artifacts };
    case "artifactStored":
      return { ...goal, artifacts: { ...goal.artifacts, [event.name]: event.file } };
    case "planOffered":
      return { ...goal, planQuestion: event.question, verificationPending: false };
    case "planAnswered":
      return planAnswered(goal, event.isApproved);

    case "inTask":
      return inTask(goal, event.id, event.event, reduce);
    default:
      return reduceQueue(goal, event);
  }
}

export function reduceAll(goal: GoalState, events: GoalEvent[]): GoalState {
  return events.reduce(reduce, goal);
}
