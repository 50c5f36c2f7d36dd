// Each feature through each way in, at three sizes. The growth is from the middle size to ten times that.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { attach, type GoalSpec } from "../clients/typescript/index.ts";
import { approve, hang, type Workspace, type WorkspaceOptions, write } from "../src/testing/index.ts";
import { addHistory } from "./history.ts";
import { forAttempts, goalPi, inTurns, inWorkspace, row, table, timed } from "./measure.ts";
import { GOAL_ID, mcp, WAYS, type Way } from "./ways.ts";

interface Feature {
  name: string;
  sizes: number[];
  workspace?(size: number): WorkspaceOptions;
  history?(size: number): Parameters<typeof addHistory>[1];
  /** `round` differs between calls, so that each is a real change. */
  use(way: Way, size: number, round: number): Promise<unknown> | undefined;
}

const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));
const prose = (size: number, round: number): string =>
  `${round} Port the "importer", 目标.\n`.repeat(size / 20).slice(0, size);
const criteria = (size: number, round = 0): GoalSpec["criteria"] =>
  times(size, (index) => ({ text: `Criterion ${index} of round ${round}`, check: "true" }));
const manyFiles = (size: number): WorkspaceOptions => ({
  git: true,
  files: Object.fromEntries(times(size, (index) => [`test/${index % 250}/${index}.txt`, `${index}`.repeat(200)])),
});
const backlog = (size: number): WorkspaceOptions => {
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

async function replayAll(way: Way, first: Promise<{ more?: boolean }>): Promise<void> {
  for (let after = 500, page = await first; page.more; after += 500)
    page = (await way.call("goal/events", { after })) ?? {};
}

const FEATURES: Feature[] = [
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
    history: (size) => ({ attempts: size / 3 }),
    use(way) {
      const first = way.call("goal/events", { after: 0 });
      return first && replayAll(way, first);
    },
  },
  {
    name: "status, finished workers",
    sizes: [10, 100, 1000],
    history: (workers) => ({ workers }),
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

/** MCP makes the session, since it serves only its own. */
async function newSession(space: Workspace): Promise<string> {
  const server = await mcp(space);
  await server.call("goal/create", { ...forAttempts(1000), id: GOAL_ID, start: false });
  await server.close();
  const sessions = join(space.agentDir, "sessions");
  const folder = readdirSync(sessions, { recursive: true, encoding: "utf8" }).find((name) => name.endsWith(".goal"));
  return join(sessions, folder?.slice(0, -".goal".length) ?? "");
}

async function throughEachWay(feature: Feature, size: number): Promise<Record<string, number | undefined>> {
  return inWorkspace({ script: { main: hang, worker: hang }, ...feature.workspace?.(size) }, async (space) => {
    const file = await newSession(space);
    addHistory(file, feature.history?.(size) ?? {});
    const results: Record<string, number | undefined> = {};
    let round = 0;
    for (const [name, open] of Object.entries(WAYS)) {
      const way = await open(space, file);
      const first = feature.use(way, size, round++);
      const rounds = first && (await timed(() => first)) < 100 ? 15 : 2;
      if (first) [results[name]] = await inTurns(rounds, () => timed(() => feature.use(way, size, round++)));
      await way.close();
    }
    return results;
  });
}

function growth(values: (number | undefined)[]): string {
  const [, middle, large] = values;
  return middle && large
    ? `${values.map((value) => Number(value?.toPrecision(2))).join(" / ")} (${(large / middle).toFixed(1)}×)`
    : "–";
}

export async function scaleByWay(): Promise<void> {
  table("ms at each size (growth)", ...Object.keys(WAYS));
  for (const feature of FEATURES) {
    const bySize: Record<string, number | undefined>[] = [];
    for (const size of feature.sizes) bySize.push(await throughEachWay(feature, size));
    row(
      `${feature.name}: ${feature.sizes.join(" / ")}`,
      ...Object.keys(WAYS).map((name) => growth(bySize.map((results) => results[name]))),
    );
  }
}

function wholeRun(options: WorkspaceOptions, spec: Partial<GoalSpec>): Promise<number> {
  const worker = ({ index }: { index: number }): ReturnType<typeof write> | string =>
    index % 2 ? "Done." : write(`file-${index}`, "");
  return inWorkspace({ ...options, script: { main: () => "Done.", worker, evaluator: approve } }, async (space) => {
    await using pi = await goalPi(space);
    return await timed(async () => {
      const { reason } = await pi.run({ objective: "Measure", ...spec });
      if (reason?.code !== "verified") throw new Error(reason?.message);
    });
  });
}

function broadcast(size: number): Promise<number> {
  return inWorkspace({}, async (space) => {
    await using pi = await goalPi(space, "--goal-socket");
    await pi.create({ objective: "Measure", start: false });
    const clients = await Promise.all(times(size, () => attach(space)));
    let round = 0;
    const heard = (): Promise<unknown>[] =>
      clients.map((client) =>
        new Promise<() => void>((resolve) => {
          const stop = client.on("goal/updated", () => resolve(stop));
        }).then((stop) => stop()),
      );
    const [time = 0] = await inTurns(50, () =>
      timed(() => Promise.all([...heard(), pi.update({ objective: `Round ${round++}` })])),
    );
    await Promise.all(clients.map((client) => client.close()));
    return time;
  });
}

export async function scaleOfRuns(): Promise<void> {
  const runs: [string, number[], (size: number) => Promise<number>][] = [
    ["a whole goal, checks", [2, 20, 200], (size) => wholeRun({}, { criteria: criteria(size), evaluator: false })],
    [
      "a whole goal, protected files",
      [500, 5000, 50_000],
      (size) => wholeRun(manyFiles(size), { criteria: criteria(1), evaluator: false, protect: ["test"] }),
    ],
    ["a whole backlog, stories", [2, 20, 200], (size) => wholeRun(backlog(size), { mode: "backlog" })],
    ["an update heard by all, attached clients", [1, 5, 50], broadcast],
  ];
  table("Run", "ms at each size (growth)");
  for (const [name, sizes, measure] of runs) {
    const results: number[] = [];
    for (const size of sizes) results.push(await measure(size));
    row(`${name}: ${sizes.join(" / ")}`, growth(results));
  }
}
