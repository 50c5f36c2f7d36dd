// A backlog's list of tasks: its file's, of which the controller keeps a copy, and then those that were given directly.
import { relative, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { GoalEvent } from "../../../goal/events.ts";
import type { GoalState } from "../../../goal/state.ts";
import { faultInOrder } from "../../../goal/tasks/order.ts";
import type { TaskRecord } from "../../../goal/tasks/queue.ts";
import { invalidParams, messageOf } from "../../../protocol/errors.ts";
import type { Task } from "../../../protocol/types.ts";
import { oneLine } from "../../../text/strings.ts";
import type { ControllerContext } from "../../context.ts";
import type { FileTask, TaskFile } from "../../ports/task-files.ts";

const ARTIFACT = "backlog.json";
const TITLE_CHARS = 100;

/** The copy that was parsed last. Its name follows its content. */
let parsed: { name: string; file: TaskFile } | undefined;

/** The task file, relative to the workspace. */
export function fileNameOf(
  { ports: { cwd } }: ControllerContext,
  { spec }: Pick<GoalState, "spec">,
): string | undefined {
  return spec.backlog?.file && relative(cwd, resolve(cwd, spec.backlog.file));
}

/** Throws invalid params, with the place and the cause of the fault. */
export async function readTaskFile({ ports }: ControllerContext, path: string): Promise<TaskFile> {
  try {
    const text = ports.taskFiles.read(path);
    if (text === undefined) throw new Error(`${path} does not exist`);
    return await ports.taskFiles.parse(path, text);
  } catch (error) {
    throw invalidParams("/backlog/file", messageOf(error));
  }
}

/** For a version of the file that the goal can do without. undefined if there is none, or it is no backlog. */
export async function parsedOrNone(
  { ports }: ControllerContext,
  name: string,
  text: string | undefined,
): Promise<TaskFile | undefined> {
  return text === undefined ? undefined : ports.taskFiles.parse(resolve(ports.cwd, name), text).catch(() => undefined);
}

export async function storedFile(context: ControllerContext, goal: GoalState): Promise<TaskFile | undefined> {
  const [name, path] = [goal.artifacts[ARTIFACT], fileNameOf(context, goal)];
  if (!name || !path) return undefined;
  if (parsed?.name === name) return parsed.file;
  const file = await context.ports.taskFiles.parse(resolve(context.ports.cwd, path), context.ledger.getBlob(name));
  parsed = { name, file };
  return file;
}

export function recordOf(task: FileTask | Pick<Task, "id" | "title" | "dependsOn">): TaskRecord {
  const { id, title, dependsOn = [] } = task;
  const { state = "pending", group } = task as Partial<FileTask>;
  return {
    id,
    title: oneLine(title, TITLE_CHARS),
    state,
    attempts: 0,
    // What a finished task once needed may have been taken off the list since.
    ...(dependsOn.length > 0 && state === "pending" && { dependsOn }),
    ...(group !== undefined && { group }),
  };
}

/** Throws invalid params at `path` for a cycle, an unknown id or one that is used twice. */
export function recordsOf({ spec }: GoalState, file: TaskFile | undefined, path?: string): TaskRecord[] {
  const records = [...(file?.tasks ?? []), ...(spec.backlog?.tasks ?? [])].map(recordOf);
  const fault = faultInOrder(records);
  if (fault) throw invalidParams(path ?? (file ? "/backlog/file" : "/backlog/tasks"), fault);
  return records;
}

/** Keeps a copy of the file, and lists the tasks. */
export function listing(
  { ledger }: ControllerContext,
  goal: GoalState,
  file: TaskFile | undefined,
  reopened: string[] = [],
): GoalEvent[] {
  const listed: GoalEvent = { type: "tasksListed", tasks: recordsOf(goal, file), reopened };
  return file
    ? [{ type: "artifactStored", name: ARTIFACT, file: ledger.putBlob(ARTIFACT, file.text) }, listed]
    : [listed];
}

/** Those of `tasks` that `file` lists too. Another feature's backlog has the same ids, so the title must agree. */
export function idsAlsoIn(file: TaskFile, tasks: { id: string; title: string }[]): string[] {
  const titles = new Map(file.tasks.map(({ id, title }) => [id, oneLine(title, TITLE_CHARS)]));
  return tasks.filter(({ id, title }) => titles.get(id) === oneLine(title, TITLE_CHARS)).map(({ id }) => id);
}

/** The same, without those whose criteria in `file` are not the ones in `stored`, which tasks are judged by. */
export function idsAsVerified(file: TaskFile, stored: TaskFile, tasks: { id: string; title: string }[]): string[] {
  const [now, judged] = [file, stored].map(
    (version) => new Map(version.tasks.map(({ id, criteria }) => [id, criteria])),
  );
  return idsAlsoIn(file, tasks).filter((id) => isDeepStrictEqual(now?.get(id), judged?.get(id)));
}
