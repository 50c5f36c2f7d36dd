// What is timed through each way in, and how to make an input of each size.
import { execFileSync } from "node:child_process";
import type { GoalSpec } from "../clients/typescript/index.ts";
import { bash, type Workspace, type WorkspaceOptions } from "../src/testing/index.ts";
import { addHistory } from "./history.ts";
import { forAttempts, goalPi } from "./measure.ts";
import type { Way } from "./ways.ts";

const PAGE = 500;

export interface Feature {
  name: string;
  sizes: number[];
  workspace?(size: number): WorkspaceOptions;
  /** The paused goal that each way finds. */
  spec?(size: number): Partial<GoalSpec>;
  /** Gives that goal a past. `file` is its session. */
  prepare?(space: Workspace, file: string, size: number): unknown;
  /** The one way that has it, if the others do not. */
  onlyBy?: string;
  /** `round` differs between calls, so that each is a real change. */
  use(way: Way, size: number, round: number): Promise<unknown> | undefined;
}

export const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));
const prose = (size: number, round: number): string =>
  `${round} Port the "importer", 目标.\n`.repeat(size / 20).slice(0, size);
export const criteria = (size: number, round = 0): GoalSpec["criteria"] =>
  times(size, (index) => ({ text: `Criterion ${index} of round ${round}`, check: "true" }));
export const manyFiles = (size: number): WorkspaceOptions => ({
  git: true,
  files: Object.fromEntries(times(size, (index) => [`test/${index % 250}/${index}.txt`, `${index}`.repeat(200)])),
});
export const backlog = (size: number): WorkspaceOptions => {
  const userStories = times(size, (index) => ({
    id: `US-${index}`,
    title: `Story ${index}`,
    acceptanceCriteria: ["It works"],
    passes: false,
  }));
  return { git: true, files: { "prd.json": JSON.stringify({ branchName: "work", userStories }, null, 2) } };
};
const create = (way: Way, spec: Partial<GoalSpec>): Promise<unknown> | undefined =>
  way.call("goal/create", { objective: "Measure", start: false, replace: true, ...spec });

function everyPage(way: Way, method: "goal/events" | "goal/attempts"): Promise<void> | undefined {
  return way.call(method, { after: 0, limit: PAGE })?.then(async (first) => {
    for (let after = PAGE, page = first; page.more; after += PAGE) {
      page = (await way.call(method, { after, limit: PAGE })) ?? {};
    }
  });
}

export const CONTROL: Feature[] = [
  {
    name: "update and get, characters",
    sizes: [100, 10_000, 100_000],
    use: (way, size, round) =>
      way.call("goal/update", { objective: prose(size, round) })?.then(() => way.call("goal/get", {})),
  },
  {
    name: "update, criteria",
    sizes: [2, 20, 200],
    use: (way, size, round) => way.call("goal/update", { criteria: criteria(size, round) }),
  },
  {
    name: "steer, characters",
    sizes: [100, 1000, 10_000],
    use: (way, size, round) => way.call("goal/steer", { message: prose(size, round) }),
  },
  {
    name: "resume and pause, protected files",
    sizes: [500, 5000, 50_000],
    workspace: manyFiles,
    use: (way) =>
      way
        .call("goal/update", { protect: ["test"] })
        ?.then(() => way.call("goal/resume", {}))
        .then(() => way.call("goal/pause", {})),
  },
  {
    name: "replay, events",
    sizes: [100, 1000, 10_000],
    prepare: (_, file, size) => addHistory(file, { attempts: size / 3 }),
    use: (way) => everyPage(way, "goal/events"),
  },
  {
    name: "status, finished workers",
    sizes: [10, 100, 1000],
    prepare: (_, file, workers) => addHistory(file, { workers }),
    use: (way) => way.call("worker/status", {}),
  },
  {
    name: "create, protected files",
    sizes: [500, 5000, 50_000],
    workspace: manyFiles,
    use: (way) => create(way, { protect: ["test/**"] }),
  },
  { name: "create, stories", sizes: [2, 20, 200], workspace: backlog, use: (way) => create(way, { mode: "backlog" }) },
];

async function runOneAttempt(space: Workspace, file: string): Promise<void> {
  await using pi = await goalPi(space, "--session", file);
  await pi.resume({ limits: { attempts: 1 } });
  await pi.wait();
}

/** One attempt has added a line to each of `size` files. */
const changedFiles = {
  sizes: [5, 500, 5000],
  workspace: (size) => ({
    ...manyFiles(size),
    script: { main: [bash("for file in test/*/*; do echo changed >> $file; done"), "Done."] },
  }),
  prepare: runOneAttempt,
} satisfies Partial<Feature>;

/** Each of `size` attempts has changed one file. */
const manyAttempts = {
  sizes: [20, 200, 2000],
  workspace: () => ({ ...manyFiles(1), script: { main: ["Done."] } }),
  async prepare(space, file, size) {
    await runOneAttempt(space, file);
    const blob = space.git("rev-parse", "HEAD:test/0/0.txt");
    const listings = times(size - 1, (index) => `100644 blob ${blob}\t${index}.txt\n\n`).join("");
    const trees = execFileSync("git", ["mktree", "--batch"], { cwd: space.cwd, input: listings, encoding: "utf8" });
    addHistory(file, { attempts: size - 1, trees: trees.split("\n") });
  },
} satisfies Partial<Feature>;

const task = (id: string): { id: string; title: string } => ({ id, title: `Write the file ${id}` });

const manyTasks = {
  sizes: [10, 100, 1000],
  workspace: () => manyFiles(1),
  spec: (size) => ({ mode: "backlog", backlog: { tasks: times(size, (index) => task(`task-${index}`)) } }),
} satisfies Partial<Feature>;

/** A goal's work, and its review. */
export const WORK: Feature[] = [
  { name: "diff, files", ...changedFiles, use: (way) => way.call("goal/diff", {}) },
  { name: "report, files", ...changedFiles, onlyBy: "goalctl", use: (way) => way.report?.() },
  {
    name: "rollback, files",
    ...changedFiles,
    use: (way) => way.call("goal/rollback", { to: 0 })?.then(() => way.call("goal/rollback", { to: 1 })),
  },
  { name: "history, attempts", ...manyAttempts, use: (way) => everyPage(way, "goal/attempts") },
  { name: "report, attempts", ...manyAttempts, onlyBy: "goalctl", use: (way) => way.report?.() },
  { name: "get, tasks", ...manyTasks, use: (way) => way.call("goal/get", {}) },
  {
    name: "enqueue, tasks",
    ...manyTasks,
    use: (way, _, round) => way.call("goal/enqueue", { tasks: [task(`added-${round}`)] }),
  },
  {
    name: "an attempt, MB of its check's output",
    sizes: [1, 10, 100],
    workspace: () => ({ ...manyFiles(1), script: { main: () => "Done." } }),
    spec: (size) =>
      forAttempts(1, {
        criteria: [{ text: "It builds", check: `yes 'Compiling one more file' | head -c ${size}000000; exit 1` }],
      }),
    prepare: runOneAttempt,
    use: (way) => way.call("goal/resume", {})?.then(() => way.call("goal/wait", {})),
  },
];
