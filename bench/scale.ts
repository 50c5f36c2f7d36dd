// Each feature through each way in, at three sizes. The growth is from the middle size to ten times that.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { attach, type GoalSpec } from "../clients/typescript/index.ts";
import { approve, hang, type Workspace, type WorkspaceOptions, write } from "../src/testing/index.ts";
import { backlog, CONTROL, criteria, type Feature, manyFiles, times, WORK } from "./features.ts";
import { forAttempts, goalPi, inTurns, inWorkspace, row, table, timed } from "./measure.ts";
import { GOAL_ID, mcp, WAYS } from "./ways.ts";

/** A slower call is timed once, after one that warms the caches. */
const QUICK_MS = 100;

/** MCP makes the session, since it serves only its own. */
async function newSession(space: Workspace, spec: Partial<GoalSpec> | undefined): Promise<string> {
  const server = await mcp(space);
  await server.call("goal/create", { ...forAttempts(1000), ...spec, id: GOAL_ID, start: false });
  await server.close();
  const sessions = join(space.agentDir, "sessions");
  const folder = readdirSync(sessions, { recursive: true, encoding: "utf8" }).find((name) => name.endsWith(".goal"));
  return join(sessions, folder?.slice(0, -".goal".length) ?? "");
}

async function throughEachWay(feature: Feature, size: number): Promise<Record<string, number | undefined>> {
  return inWorkspace({ script: { main: hang, worker: hang }, ...feature.workspace?.(size) }, async (space) => {
    const file = await newSession(space, feature.spec?.(size));
    await feature.prepare?.(space, file, size);
    const results: Record<string, number | undefined> = {};
    let round = 0;
    for (const [name, open] of Object.entries(WAYS)) {
      if (feature.onlyBy && feature.onlyBy !== name) continue;
      const way = await open(space, file);
      const first = feature.use(way, size, round++);
      if (first) {
        const sample = (): Promise<number> => timed(() => feature.use(way, size, round++));
        const isQuick = (await timed(() => first)) < QUICK_MS;
        results[name] = isQuick ? (await inTurns(9, sample))[0] : await sample();
      }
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

export const scaleByWay = (): Promise<void> => scaleOf(CONTROL);
export const scaleOfWork = (): Promise<void> => scaleOf(WORK);

async function scaleOf(features: Feature[]): Promise<void> {
  table("ms at each size (growth)", ...Object.keys(WAYS));
  for (const feature of features) {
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
