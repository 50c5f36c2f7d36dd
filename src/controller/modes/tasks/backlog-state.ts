// The controller's own copy of a backlog. Workers can edit the file, so it is not what they are judged by.
import { relative, resolve } from "node:path";
import type { GoalEvent } from "../../../goal/events.ts";
import type { GoalState } from "../../../goal/state.ts";
import { invalidParams, messageOf } from "../../../protocol/errors.ts";
import type { BacklogFile, Stage, Story } from "../../../protocol/types.ts";
import { oneLine } from "../../../text/strings.ts";
import type { ControllerContext } from "../../context.ts";
import type { Step } from "../../step.ts";

const ARTIFACT = "backlog.json";

export interface BacklogText {
  text: string;
  backlog: BacklogFile;
}

export const fileOf = (goal: GoalState, cwd: string): string => resolve(cwd, goal.spec.backlog?.file ?? "");

export function readBacklog({ ports }: ControllerContext, path: string): BacklogText {
  try {
    return ports.backlogs.read(path);
  } catch (error) {
    throw invalidParams("/backlog/file", messageOf(error));
  }
}

/** The backlog and its notes, relative to `cwd`. */
export function ownFiles({ ports }: ControllerContext, goal: GoalState, cwd: string): [backlog: string, notes: string] {
  const path = fileOf(goal, cwd);
  return [relative(cwd, path), relative(cwd, ports.backlogs.notesPath(path))];
}

export function storedBacklog({ ledger, ports }: ControllerContext, goal: GoalState): BacklogText {
  const text = ledger.getBlob(goal.artifacts[ARTIFACT] ?? ARTIFACT);
  return { text, backlog: ports.backlogs.parse(text) };
}

export function storing({ ledger }: ControllerContext, text: string, name = ARTIFACT): GoalEvent {
  return { type: "artifactStored", name, file: ledger.putBlob(name, text) };
}

/** Stores the backlog, and gives the goal a stage for each story. */
export function backlogEvents(
  context: ControllerContext,
  goal: GoalState,
  { text, backlog }: BacklogText,
): GoalEvent[] {
  const known = new Map(goal.stages?.map((stage) => [stage.id, stage]));
  const rank = ({ priority }: Story): number => priority ?? Number.MAX_VALUE;
  const stages = backlog.userStories
    .toSorted((a, b) => Math.sign(rank(a) - rank(b)))
    .map(({ id, title, passes }): Stage => {
      const before = known.get(String(id));
      const state = passes ? "complete" : !before || before.state === "complete" ? "pending" : before.state;
      return { id: String(id), title: oneLine(title, 100), state, attempts: before?.attempts ?? 0 };
    });
  return [storing(context, text), { type: "storiesRead", stages }];
}

/** Only the controller says what passes. A file that it must replace for that is kept as an artifact. */
export function syncFile(step: Step, text = storedBacklog(step, step.goal).text): void {
  step.ports.backlogs.sync(fileOf(step.goal, step.cwd), text, (displaced) =>
    step.record(storing(step, displaced, "unreadable-backlog.txt")),
  );
}
