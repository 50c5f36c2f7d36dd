// npm run bench [-- part…]: prints Markdown tables. The parts are the names below.
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { installedPis } from "../src/testing/index.ts";
import { activityCost } from "./activity.ts";
import { CHEAT_OPTIONS, measureCheats } from "./cheats/index.ts";
import { contextTargets } from "./context.ts";
import { listing } from "./list.ts";
import { table } from "./measure.ts";
import { measureReal, REAL_OPTIONS } from "./real/index.ts";
import { scaleByWay, scaleOfRuns, scaleOfWork } from "./scale.ts";
import { sizes } from "./sizes.ts";
import { snapshotCosts } from "./snapshots.ts";
import { manyTasks, parallelTasks } from "./tasks.ts";
import { temporalWorkers } from "./temporal.ts";
import { measureTiming, TIMINGS } from "./timing.ts";
import { worktreeCosts } from "./worktrees.ts";

type Part = () => Promise<void>;

const { values, positionals } = parseArgs({ options: { ...CHEAT_OPTIONS, ...REAL_OPTIONS }, allowPositionals: true });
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
  ["work", scaleOfWork],
  ["runs", scaleOfRuns],
  ["cheats", () => measureCheats(values)],
  ["real", () => measureReal(values)],
]);

const names = [...ROWS.keys(), ...TABLES.keys()];
// `real` needs a server that the user has started, so it runs only when it is named.
const asked = positionals.length > 0 ? positionals : names.filter((name) => name !== "real");
const version = installedPis()[0]?.version;
if (asked.some((name) => !names.includes(name))) throw new Error(`The parts are: ${names.join(", ")}`);
if (!version || version.startsWith("0."))
  throw new Error("The benchmark needs the current line of Pi, and so Node 22.19 or later.");

const model = asked.includes("real") ? values.model : "a scripted model";
console.log(`Pi ${version}, Node ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model}, ${model}.`);
if (asked.some((name) => ROWS.has(name))) table("Figure", "Measured", "Target", "");
for (const [name, part] of [...ROWS, ...TABLES]) if (asked.includes(name)) await part();
