// How a JSON task says that it is done: a flag such as `passes`, or a `status`.
import type { Node } from "jsonc-parser";
import type { FileTask } from "../../controller/ports/task-files.ts";
import { type Field, fieldsNamed } from "./json-fields.ts";
import type { Edit } from "./listing.ts";

const FLAGS = ["passes", "complete", "completed", "done", "passed"];
export const MARK_KEYS = [...FLAGS, "status"];
const DONE = /^(true|yes|1|done|completed?|pass(ed|es|ing)?|finished|closed|implemented|merged|shipped|verified)$/i;
const DROPPED = /^(cancell?ed|deferred|skipped|wont.?(do|fix)|obsolete)$/i;

const wordOf = ({ value }: Field): string => String(value.value).trim();

/** The field that decides. A flag wins over a status. */
function markOf(task: Node): Field | undefined {
  return fieldsNamed(task, MARK_KEYS).find(({ value }) => !value.children);
}

export function stateOf(task: Node): FileTask["state"] {
  const mark = markOf(task);
  if (mark && DONE.test(wordOf(mark))) return "complete";
  return fieldsNamed(task, MARK_KEYS).some((field) => DROPPED.test(wordOf(field))) ? "skipped" : "pending";
}

/** Of the same kind as the value that is there. */
function wordFor(mark: Field, isDone: boolean): string {
  const word = wordOf(mark);
  const isStatus = mark.key.toLowerCase() === "status";
  if (mark.value.type === "number") return isDone ? "1" : "0";
  if (mark.value.type !== "string" && !(isStatus && mark.value.type === "null")) return String(isDone);
  const [yes, no] = isStatus ? ["done", "pending"] : /^(yes|no)$/i.test(word) ? ["yes", "no"] : ["true", "false"];
  const wanted = isDone ? yes : no;
  return JSON.stringify(/^[A-Z_ -]+$/.test(word) ? wanted.toUpperCase() : wanted);
}

/** Marks a task as its neighbours in `all` are marked. */
export function marker(text: string, all: Node[]): (task: Node, isDone: boolean) => Edit[] {
  const marks = all.flatMap((task) => markOf(task) ?? []);
  const source = ({ offset, length }: Node): string => text.slice(offset, offset + length);
  const valueFor = (mark: Field, isDone: boolean): string => {
    const model = isDone && marks.find((other) => other.key === mark.key && DONE.test(wordOf(other)));
    return model ? source(model.value) : wordFor(mark, isDone);
  };

  const markOne = (task: Node, isDone: boolean): Edit[] => {
    const mark = markOf(task);
    if (mark)
      return [{ from: mark.value.offset, to: mark.value.offset + mark.value.length, text: valueFor(mark, isDone) }];
    const last = task.children?.at(-1);
    if (!last) return [];
    const indent = /(\r\n|\r|\n)?[ \t]*$/.exec(text.slice(task.offset, last.offset))?.[0];
    const [model] = marks;
    const field = model ? `${JSON.stringify(model.key)}: ${valueFor(model, isDone)}` : `"passes": ${isDone}`;
    return [{ from: last.offset + last.length, to: last.offset + last.length, text: `,${indent}${field}` }];
  };

  return (task, isDone) => {
    const subtasks = fieldsNamed(task, ["subtasks"]).flatMap(({ value }) => value.children ?? []);
    const following = subtasks.filter((one) => markOf(one) && stateOf(one) === (isDone ? "pending" : "complete"));
    return [task, ...following].flatMap((one) => markOne(one, isDone));
  };
}
