// Writes down in a backlog's own files what has landed, and reads what the user has changed in them.
import { join } from "node:path";
import type { GoalEvent } from "../../../goal/events.ts";
import type { GoalState } from "../../../goal/state.ts";
import { isBehind, queueOf, type TaskRecord, taskNamed, tasksThatAre } from "../../../goal/tasks/queue.ts";
import { type ControllerContext, workspaceOf } from "../../context.ts";
import { orElse } from "../../failures.ts";
import type { Step } from "../../step.ts";
import { isOnBranch } from "../../work/branch.ts";
import {
  fileNameOf,
  idsAlsoIn,
  idsAsVerified,
  listing,
  parsedOrNone,
  readTaskFile,
  storedFile,
} from "./backlog-list.ts";
import { notesBeside, notesFor, readNotes, withEntry } from "./backlog-notes.ts";

const headingOf = ({ id, title }: TaskRecord): string => `${id}: ${title}`;

export function ownFiles(context: ControllerContext, goal: GoalState): string[] {
  const [name, facts] = [fileNameOf(context, goal), goal.queue?.file];
  if (!name || !facts) return [];
  return [name, ...(facts.notes === "none" ? [] : [notesBeside(name)]), ...facts.archive];
}

/** The notes as a task's worker should read them. `step` is the task's. */
export function notesOf(step: Step, goal: GoalState): string | undefined {
  const [name, { file, branch }] = [fileNameOf(step, goal), queueOf(goal)];
  if (!name || !file || file.notes === "none") return undefined;
  const folder = file.notes === "draft" ? workspaceOf(step, goal).cwd : step.cwd;
  return notesFor(branch, readNotes(step, join(folder, notesBeside(name))), file.archive.length > 0);
}

/** In the task's tree, so that its commit holds its done mark and its report. */
export async function record(step: Step, goal: GoalState, id: string): Promise<void> {
  const { taskFiles } = step.ports;
  const [name, task, { file: facts }] = [fileNameOf(step, goal), taskNamed(goal, id), queueOf(goal)];
  if (!name || !task || !facts) return;
  if (!facts.isDraft) {
    // A story that the user added during the run is not yet in the branch's version.
    const versions = [
      await parsedOrNone(step, name, readNotes(step, join(step.cwd, name))),
      await storedFile(step, goal),
    ];
    const file = versions.find((version) => version && idsAlsoIn(version, [task]).length > 0);
    if (file)
      taskFiles.write(join(step.cwd, name), file.marked(idsAlsoIn(file, [...tasksThatAre(goal, "complete"), task])));
  }
  if (facts.notes !== "committed") return;
  taskFiles.write(
    join(step.cwd, notesBeside(name)),
    withEntry(notesOf(step, goal) ?? "", headingOf(task), step.goal.report),
  );
  for (const path of facts.archive)
    taskFiles.write(join(step.cwd, path), readNotes(step, join(workspaceOf(step, goal).cwd, path)));
}

/** The path of a file in the workspace, unless the user has switched to a branch with its own version of it. */
async function livePath(context: ControllerContext, goal: GoalState, name: string): Promise<string | undefined> {
  const place = workspaceOf(context, goal);
  const isOurs =
    (await isOnBranch(context, goal)) || (await context.ports.branches.textAt(place, "HEAD", name)) === undefined;
  return isOurs ? join(place.cwd, name) : undefined;
}

/** Sets or clears the marks of `tasks` in the file at `path`. One that is being edited, or is gone, is left alone. */
export async function markIn(
  context: ControllerContext,
  path: string,
  tasks: TaskRecord[],
  isDone = true,
): Promise<void> {
  const file = await parsedOrNone(context, path, readNotes(context, path));
  const stored = context.ledger.goal && (await storedFile(context, context.ledger.goal));
  const text = stored && file?.marked(idsAsVerified(file, stored, tasks), isDone);
  if (file && text && text !== file.text && readNotes(context, path) === file.text)
    context.ports.taskFiles.write(path, text);
}

/** A committed file gets its marks with the branch. This is for one that the user has edited, or never committed. */
export async function markOnDisk(
  context: ControllerContext,
  goal: GoalState,
  tasks: TaskRecord[],
  isDone = true,
): Promise<void> {
  const [name, queue] = [fileNameOf(context, goal), queueOf(goal)];
  const path = name && (queue.file?.isDraft || !isBehind(queue)) && (await livePath(context, goal, name));
  if (path) await markIn(context, path, tasks, isDone);
}

export async function landed(context: ControllerContext, goal: GoalState, id: string): Promise<void> {
  const [name, task] = [fileNameOf(context, goal), taskNamed(goal, id)];
  if (!name || !task) return;
  await markOnDisk(context, goal, [task]);
  const path = queueOf(goal).file?.notes === "draft" && (await livePath(context, goal, notesBeside(name)));
  if (path)
    context.ports.taskFiles.write(
      path,
      withEntry(context.ports.taskFiles.read(path) ?? "", headingOf(task), goal.report),
    );
}

/** The events for the user's edits to the file. Throws if it is no backlog any more. */
export async function edits(
  context: ControllerContext,
  goal: GoalState,
  { mayReopen = false } = {},
): Promise<GoalEvent[]> {
  const [name, stored] = [fileNameOf(context, goal), await storedFile(context, goal)];
  const path = name && (await livePath(context, goal, name));
  if (!path || !stored || [undefined, stored.text].includes(context.ports.taskFiles.read(path))) return [];
  const file = await readTaskFile(context, path);
  const wasDone = new Set(stored.tasks.filter(({ state }) => state === "complete").map(({ id }) => id));
  const isOpen = new Set(file.tasks.filter(({ state }) => state === "pending").map(({ id }) => id));
  const complete = tasksThatAre(goal, "complete");
  // With another title or other criteria, it is not the task that was verified.
  const same = new Set(idsAsVerified(file, stored, complete));
  const reopened = complete.filter(({ id }) => isOpen.has(id) && (!same.has(id) || (mayReopen && wasDone.has(id))));
  // Tasks may have been enqueued while the file was read.
  return listing(
    context,
    context.ledger.goal ?? goal,
    file,
    reopened.map(({ id }) => id),
  );
}

/** The same while tasks run. A file that has gained only its marks is not stored again, and a broken one waits. */
export async function editsMeanwhile(context: ControllerContext, goal: GoalState): Promise<GoalEvent[]> {
  const [name, stored] = [fileNameOf(context, goal), await storedFile(context, goal)];
  if (!name || !stored) return [];
  const text = readNotes(context, join(workspaceOf(context, goal).cwd, name));
  const onDisk = text === stored.text ? stored : await parsedOrNone(context, name, text);
  const done = tasksThatAre(goal, "complete").map(({ id }) => id);
  return !onDisk || onDisk.marked(done) === stored.marked(done) ? [] : orElse(context.ports, edits(context, goal), []);
}

/** A mark that is missing while the goal runs was lost to an editor's old buffer, and is set again. */
export async function refresh(context: ControllerContext, goal: GoalState): Promise<GoalEvent[]> {
  await markOnDisk(context, goal, tasksThatAre(goal, "complete"));
  return orElse(context.ports, edits(context, goal), []);
}
