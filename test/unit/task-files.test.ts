import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { recordOf } from "../../src/controller/modes/tasks/backlog-list.ts";
import { reduce, reduceAll } from "../../src/goal/reducer.ts";
import { newSpec } from "../../src/goal/spec.ts";
import { workableTasks } from "../../src/goal/tasks/order.ts";
import { created } from "../../src/goal/transitions.ts";
import { parseJsonFile } from "../../src/text/json-file.ts";
import { taskFiles } from "../../src/workspace/task-files/index.ts";

const json = (value) => JSON.stringify(value, null, 2);
const parse = (text, name = "tasks") => taskFiles.parse(`/nowhere/${name}`, text);

/** The titles in the order in which they start. Those that may run together are joined by a plus. */
function order({ tasks }) {
  const spec = newSpec({ objective: "All", mode: "backlog" }, {});
  const tip = { commit: "commit", tree: "tree" };
  let goal = reduceAll(created({ spec }, 0), [
    { type: "queueOpened", tip, branch: "work", file: null },
    { type: "tasksListed", tasks: tasks.map(recordOf) },
  ]);
  const rounds = [];
  for (let ready = workableTasks(goal); ready.length > 0; ready = workableTasks(goal)) {
    rounds.push(ready.map(({ title }) => title).join(" + "));
    const done = goal.queue.tasks.map((task) => (ready.includes(task) ? { ...task, state: "complete" } : task));
    goal = reduce(goal, { type: "tasksListed", tasks: done });
  }
  return rounds.join(", ");
}

/** In each, Parse is done, and Export comes before Ship. `marks` are what changes once both are done. */
const SHAPES = {
  "ralph's, with dependencies against priorities": {
    text: json({
      userStories: [
        { id: "A", title: "Parse", priority: 1, passes: true },
        { id: "B", title: "Ship", priority: 1, passes: false, dependsOn: ["c"] },
        { id: "C", title: "Export", priority: "2", passes: false, depends_on: "A" },
      ],
    }),
    marks: [/false/g, "true"],
  },
  "statuses in snake case": {
    text: json({
      stories: [
        { id: 1, name: "Parse", Status: "Completed" },
        { id: 2, name: "Export", Status: "in_progress", acceptance_criteria: "It works" },
        { id: 3, name: "Ship", Status: "open", dependencies: [2] },
      ],
    }),
    marks: [/in_progress|open/g, "Completed"],
  },
  "a bare list with comments, and no ids or titles": {
    text: `[ // The plan
      {"description": "Parse", "complete": true},
      {"description": "Ship", "complete": false, "dependsOn": ["Export"],},
      {"description": "Export", /* soon */ "complete": false},\n]`,
    marks: [/false/g, "true"],
  },
  "Task Master's": {
    text: json({
      other: { tasks: [{ id: 1, title: "Not this tag", status: "review" }] },
      master: {
        tasks: [
          { id: 1, title: "Parse", status: "done" },
          { id: 2, title: "Ship", priority: "high", dependencies: ["3.1"], status: "pending" },
          { id: 3, title: "Export", priority: "low", status: "pending", subtasks: [{ id: 1, status: "pending" }] },
          { id: 4, title: "Dropped", status: "cancelled" },
        ],
      },
    }),
    marks: [/pending/g, "done"],
  },
  "a checklist": {
    text: "- [x] Parse\n- [ ] Export\n  - [ ] Quote cells\n\n```\n- [?] An example\n```\n<!--\n- [?] Old\n-->\n\n1. [ ] Ship\n2. [a link](x)\n- [-] Dropped",
    marks: [/\[ \]/g, "[x]"],
  },
  "spec-kit's": {
    text: "## Setup\n- [X] T001 Parse\n\n## Core\n- [ ] T002 [P] Export\n\n## Last\n- [ ] **T003** [P] Ship\n",
    marks: [/\[ \]/g, "[X]"],
  },
};

const SAVED = [
  (text) => text,
  (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
  (text) => text.replaceAll("\n", "\r"),
];

describe.each(Object.entries(SHAPES))("%s", (_, { text, marks }) => {
  test("is worked in order, and comes back with only its marks changed, however it was saved", async () => {
    for (const saved of SAVED) {
      const file = await parse(saved(text));
      const open = file.tasks.filter(({ state }) => state === "pending").map(({ id }) => id);
      expect([order(file), file.marked(open)]).toEqual(["Export, Ship", saved(text).replace(...marks)]);
      expect(order(await parse((await parse(file.marked(open))).marked(open, false)))).toBe("Export, Ship");
    }
  });
});

test("neighbours marked [P] run together, and the text around a list reaches the workers", async () => {
  const file = await parse(
    "Use tabs.\n\n- [ ] T1 A\n- [ ] T2 [P] B\n- [ ] T3 [P] C\n  in one file\n- [ ] T4 D (depends on T2)\n\nNo new packages.",
  );
  expect([order(file), file.about]).toEqual(["A, B + C, D (depends on T2)", "Use tabs.\n\nNo new packages."]);
  expect([file.tasks[2].description, file.tasks[3].dependsOn]).toEqual(["  in one file", ["T2"]]);
});

test("a priority may be text, other fields reach the worker, and a missing mark is added as its neighbours have it", async () => {
  const tasks = [
    { title: "D" },
    { title: "C", priority: "P3" },
    { title: "B", priority: "Medium", steps: ["Open it"], status: "todo" },
    { title: "A", priority: 0 },
  ];
  const file = await parse(JSON.stringify({ description: "Notes", qualityGates: ["npm test"], tasks }));
  expect([order(file), file.about, file.tasks[1].description]).toEqual([
    "A + B + C + D",
    "description: Notes\nqualityGates:\nnpm test",
    "steps:\nOpen it",
  ]);
  expect(file.marked(["d"])).toContain('{"title":"D","status": "done"}');
});

test("a file that is no backlog is refused with the place, or with the shapes that are read", async () => {
  await expect(parse('{"tasks": [\n{"id": 1, "title": "A"},\n{"id": "1", "title": "B"}]}')).rejects.toThrow(
    'tasks:3:1: the id "1" is used twice',
  );
  await expect(parse('{"tasks": [{"passes": false}]}')).rejects.toThrow(
    "tasks:1:12: a task must be an object with a title",
  );
  await expect(parse('{"tasks": [', "prd.json")).rejects.toThrow("prd.json:1:12: not valid JSON");
  await expect(parse("# Plan\n\n1. First", "plan.md")).rejects.toThrow("lists no task. These are read");
  await expect(parse("- [ ] More\n".repeat(2001))).rejects.toThrow("The limit is 2000");
});

test("marking any task of a checklist changes one character, whatever its text", async () => {
  const title = fc.string({ unit: "grapheme", minLength: 1 }).map((text) => `Do ${text}`);
  const property = fc.asyncProperty(fc.array(title, { minLength: 1 }), fc.nat(), async (titles, pick) => {
    const index = pick % titles.length;
    const list = (done) => titles.map((text, at) => `- [${at === done ? "x" : " "}] ${text}\n`).join("");
    const file = await parse(list(-1));
    expect(file.marked([file.tasks[index].id])).toBe(list(index));
  });
  await fc.assert(property, { seed: 20270104 });
});

test("a goal file may hold comments and trailing commas", () => {
  const text = '{\n  // Why\n  "objective": "Go", /* soon */\n  "criteria": ["One",],\n}';
  expect(parseJsonFile("GoalFile", "goal.json", text)).toEqual({ objective: "Go", criteria: ["One"] });
});
