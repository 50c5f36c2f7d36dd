// npm run bench [-- part…]: prints Markdown tables. The parts are the names below.
import { cpus } from "node:os";
import { installedPis } from "../src/testing/index.ts";
import { contextTargets } from "./context.ts";
import { table } from "./measure.ts";
import { scaleByWay, scaleOfRuns } from "./scale.ts";
import { measureTiming, TIMINGS } from "./timing.ts";

const timings = Object.keys(TIMINGS).map((name) => [name, () => measureTiming(name as keyof typeof TIMINGS)] as const);
const PARTS = new Map([["context", contextTargets], ...timings, ["ways", scaleByWay], ["runs", scaleOfRuns]]);

const asked = process.argv.length > 2 ? process.argv.slice(2) : [...PARTS.keys()];
const version = installedPis()[0]?.version;
if (asked.some((name) => !PARTS.has(name))) throw new Error(`The parts are: ${[...PARTS.keys()].join(", ")}`);
if (!version || version.startsWith("0."))
  throw new Error("The benchmark needs the current line of Pi, and so Node 22.19 or later.");

console.log(`Pi ${version}, Node ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model}, a scripted model.`);
if (asked.some((name) => name !== "ways" && name !== "runs")) table("Figure", "Measured", "Target", "");
for (const name of asked) await PARTS.get(name)?.();
