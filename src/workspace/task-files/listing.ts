// What every format shares: ids for tasks that have none, the limit, and edits in place.
import type { FileTask, TaskFile } from "../../controller/ports/task-files.ts";
import { MOST_TASKS } from "../../goal/tasks/order.ts";

const SLUG_CHARS = 40;

export const SHAPES =
  "These are read: a JSON list of tasks, by itself or under userStories, stories, tasks or features; " +
  "Task Master's tasks.json; and a Markdown checklist, with lines like `- [ ] Do this`.";

export interface Edit {
  from: number;
  to: number;
  text: string;
}

export interface Listed {
  task: FileTask;
  /** The edits that set or clear its done mark. */
  mark(isDone: boolean): Edit[];
}

/** Gives ids that no other task has. One made from a title stays the same when tasks are added above it. */
export function idMaker(taken: string[] = []): (title: string, wanted?: string) => string {
  const used = new Set(taken);
  return (title, wanted) => {
    const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["task"];
    const slug = [...words.join("-")].slice(0, SLUG_CHARS).join("").replace(/-$/, "");
    let id = wanted ?? slug;
    for (let number = 2; used.has(id); number++) id = `${wanted ?? slug}-${number}`;
    used.add(id);
    return id;
  };
}

export function taskFileOf(path: string, file: Omit<TaskFile, "tasks" | "marked">, listed: Listed[]): TaskFile {
  if (listed.length === 0) throw new Error(`${path} lists no task. ${SHAPES}`);
  if (listed.length > MOST_TASKS) throw new Error(`${path} lists ${listed.length} tasks. The limit is ${MOST_TASKS}.`);
  return {
    ...file,
    tasks: listed.map(({ task }) => task),
    marked(ids, isDone = true) {
      const wanted = new Set(ids);
      return listed
        .filter(({ task }) => wanted.has(task.id) && (task.state === "complete") !== isDone)
        .flatMap(({ mark }) => mark(isDone))
        .sort((one, other) => other.from - one.from)
        .reduce((text, edit) => text.slice(0, edit.from) + edit.text + text.slice(edit.to), file.text);
    },
  };
}
