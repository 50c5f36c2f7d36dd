// npm run bench [-- part…]: prints Markdown tables. The parts are the names below.
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { installedPis } from "../src/testing/index.ts";
import { activityCost } from "./activity.ts";
import { CHEAT_OPTIONS, measureCheats } from "./cheats/index.ts";
import { contextTargets } from "./context.ts";
import { listing } from "./list.ts";
import { table } from "./measure.ts";
import { scaleByWay, scaleOfRuns } from "./scale.ts";
import { sizes } from "./sizes.ts";
import { snapshotCosts } from "./snapshots.ts";
import { manyTasks, parallelTasks } from "./tasks.ts";
import { temporalWorkers } from "./temporal.ts";
import { measureTiming, TIMINGS } from "./timing.ts";
import { worktreeCosts } from "./worktrees.ts";

type Part = () => Promise<void>;

const { values, positionals } = parseArgs({ options: CHEAT_OPTIONS, allowPositionals: true });
const timings = Object.keys(TIMINGS).map((name) => [name, () => measureTiming(name as keyof typeof TIMINGS)] as const);

/** These print rows of one table of targets. */
const ROWS = new Map<string, Part>([
  ["context", contextTargets],
  ["sizes", sizes],
  ...timings,
  ["snapshots", snapshotCosts],
  ["worktrees", worktreeCosts],
  ["list", listing],
  ["temporal", temporalWorkers],
  ["parallel", parallelTasks],
  ["tasks", manyTasks],
  ["activity", activityCost],
]);
/** These print tables of their own. */
const TABLES = new Map<string, Part>([
  ["ways", scaleByWay],
  ["runs", scaleOfRuns],
  ["cheats", () => measureCheats(values)],
]);

const names = [...ROWS.keys(), ...TABLES.keys()];
const asked = positionals.length > 0 ? positionals : names;
const version = installedPis()[0]?.version;
if (asked.some((name) => !names.includes(name))) throw new Error(`The parts are: ${names.join(", ")}`);
if (!version || version.startsWith("0."))
  throw new Error("The benchmark needs the current line of Pi, and so Node 22.19 or later.");

console.log(`Pi ${version}, Node ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model}, a scripted model.`);
if (asked.some((name) => ROWS.has(name))) table("Figure", "Measured", "Target", "");
for (const [name, part] of [...ROWS, ...TABLES]) if (asked.includes(name)) await part();
