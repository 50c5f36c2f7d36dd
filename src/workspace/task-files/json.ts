// ralph's prd.json and its kin, and Task Master's tasks.json.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Node, parse } from "jsonc-parser";
import type { FileTask, TaskFile } from "../../controller/ports/task-files.ts";
import { faultAt, parseJsonTree } from "../../text/json-file.ts";
import { oneLine } from "../../text/strings.ts";
import { asList, describeFields, fieldsNamed, fieldsOf, textField } from "./json-fields.ts";
import { MARK_KEYS, marker, stateOf } from "./json-marks.ts";
import { idMaker, SHAPES, taskFileOf } from "./listing.ts";

const LISTS = ["userStories", "stories", "tasks", "features"];
const IDS = ["id", "storyId", "taskId"];
const TITLES = ["title", "name", "summary", "task", "story", "feature"];
const CRITERIA = ["acceptanceCriteria", "acceptance", "criteria"];
const DEPENDENCIES = ["dependsOn", "dependencies", "blockedBy"];
const BRANCHES = ["branchName"];
const PRIORITY_WORDS = [/critical|urgent|highest/i, /high|must/i, /medium|normal|should/i, /low|could/i];
const ID_CHARS = 100;

function listIn(node: Node): Node | undefined {
  const lists = fieldsNamed(node, LISTS).filter(({ value }) => value.type === "array");
  return (lists.find(({ value }) => value.children?.[0]?.type === "object") ?? lists[0])?.value;
}

/** Task Master keeps a list for each tag, and names the one in use in .taskmaster/state.json. */
function taggedList(path: string, root: Node): Node | undefined {
  const tags = fieldsOf(root).filter(({ value }) => listIn(value)?.children?.length);
  if (tags.length <= 1) return tags[0]?.value;
  const stateFile = join(dirname(path), "..", "state.json");
  const current = (existsSync(stateFile) && parse(readFileSync(stateFile, "utf8"))?.currentTag) || "master";
  const tag = tags.find(({ key }) => key === current);
  if (tag) return tag.value;
  const names = oneLine(tags.map(({ key }) => key).join(", "), 300);
  throw new Error(`${path} has several lists of tasks (${names}), and none is Task Master's current tag. ${SHAPES}`);
}

/** Lowest first. Without one, last. */
function priorityOf(task: Node): number {
  const priority = textField(task, ["priority"]) ?? "";
  const word = PRIORITY_WORDS.findIndex((pattern) => pattern.test(priority));
  return Number(/-?\d+(\.\d+)?/.exec(priority.replace(/^p-/i, ""))?.[0] ?? (word < 0 ? Number.MAX_VALUE : word));
}

function dependenciesOf(task: Node): string[] {
  return fieldsNamed(task, DEPENDENCIES)
    .flatMap(({ value }) => (value.type === "string" ? String(value.value).split(",") : asList(value)))
    .map((name) => name.trim())
    .filter((name) => !/^(none|n\/a|-|)$/i.test(name));
}

/** A dependency may be written in another letter case, as a title, or as a subtask's id such as 3.1. */
function resolver(tasks: FileTask[]): (name: string) => string {
  const ids = new Set(tasks.map(({ id }) => id));
  const loose = new Map([
    ...tasks.map(({ id, title }) => [title.toLowerCase(), id] as const),
    ...tasks.map(({ id }) => [id.toLowerCase(), id] as const),
  ]);
  return (name) =>
    ids.has(name) ? name : (loose.get(name.toLowerCase()) ?? loose.get(name.replace(/\.\d+$/, "")) ?? name);
}

function tasksOf(nodes: Node[], refuse: (node: Node, cause: string) => Error): { node: Node; task: FileTask }[] {
  const ownIds = nodes.map((node) => oneLine(textField(node, IDS) ?? "", ID_CHARS));
  const makeId = idMaker(ownIds);
  return nodes.map((node, index) => {
    const ownId = ownIds[index] ?? "";
    if (ownId && ownIds.indexOf(ownId) < index) throw refuse(node, `the id ${JSON.stringify(ownId)} is used twice`);
    const titleKey = TITLES.find((key) => textField(node, [key]));
    const described = textField(node, ["description"]);
    const criteria = fieldsNamed(node, CRITERIA).flatMap(({ value }) => asList(value));
    const title = (titleKey && textField(node, [titleKey])) ?? described ?? criteria[0] ?? ownId;
    if (!title) throw refuse(node, `a task must be an object with a title or a description. ${SHAPES}`);
    const read = [...IDS, ...CRITERIA, ...DEPENDENCIES, ...MARK_KEYS, titleKey ?? "", "priority"];
    const others = describeFields(node, described ? [...read, "description"] : read);
    const task: FileTask = {
      id: ownId || makeId(title),
      hasOwnId: ownId !== "",
      title,
      description: [described !== title && described, others].filter(Boolean).join("\n\n"),
      criteria,
      dependsOn: dependenciesOf(node),
      state: stateOf(node),
    };
    return { node, task };
  });
}

export function parseJsonTasks(path: string, text: string): TaskFile {
  const root = parseJsonTree(path, text);
  const holder = root.type === "array" || listIn(root) ? root : (taggedList(path, root) ?? root);
  const nodes = (root.type === "array" ? root : listIn(holder))?.children ?? [];
  const found = tasksOf(nodes, (node, cause) => faultAt(path, text, node.offset, cause));
  const resolve = resolver(found.map(({ task }) => task));
  const mark = marker(text, nodes);
  const listed = found
    .map(({ node, task }) => ({
      priority: priorityOf(node),
      task: { ...task, dependsOn: [...new Set(task.dependsOn.map(resolve))] },
      mark: (isDone: boolean) => mark(node, isDone),
    }))
    .sort((one, other) => Math.sign(one.priority - other.priority));
  const about = describeFields(holder, [...LISTS, ...BRANCHES, "$schema"]);
  return taskFileOf(
    path,
    { text, branchName: textField(holder, BRANCHES) ?? textField(root, BRANCHES), about },
    listed,
  );
}
