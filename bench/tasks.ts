// What working tasks side by side gains, and whether a long backlog costs more for each task than a short one.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { approve, type Responder, report, startTestPi, write } from "../src/testing/index.ts";
import { ratio, row, target, timed } from "./measure.ts";

const REPLY_MS = 2000;

interface Cost {
  ms: number;
  journalBytes: number;
}

/** Each task takes two replies of its worker and one of the evaluator, and the goal has one check. */
async function costOf(count: number, maxParallel: number, delayMs: number): Promise<Cost> {
  const slow =
    (respond: Responder): Responder =>
    async (request) => {
      const reply = await respond(request);
      return { ...(typeof reply === "string" ? { text: reply } : reply), delayMs };
    };
  const worker: Responder = ({ text, fresh }) =>
    fresh.includes("wrote") ? report("complete") : write(/<story>\n([\w-]+)/.exec(text)?.[1] ?? "", "done\n");
  const userStories = Array.from({ length: count }, (_, index) => ({
    id: `US-${index}`,
    title: "Write its file",
    passes: false,
  }));
  const files = { "prd.json": JSON.stringify({ branchName: "work", userStories }, null, 2) };
  await using kit = await startTestPi({ git: true, files, script: { worker: slow(worker), evaluator: slow(approve) } });
  kit.model.isRecording = false;
  const criteria = [{ text: "The backlog is there", check: "test -f prd.json" }];
  const ms = await timed(() =>
    kit.client.run({ objective: "Every story", mode: "backlog", criteria, backlog: { maxParallel } }),
  );
  const commits = Number(kit.git("rev-list", "--count", "main..work"));
  if (commits !== count)
    throw new Error(`${commits} of ${count} tasks landed: ${(await kit.client.get()).goal?.reason?.message}`);
  const journals = readdirSync(kit.home, { recursive: true, encoding: "utf8" }).filter((name) =>
    name.endsWith("journal.ndjson"),
  );
  return { ms, journalBytes: journals.reduce((sum, name) => sum + statSync(join(kit.home, name)).size, 0) };
}

export async function parallelTasks(): Promise<void> {
  const [alone, together] = [await costOf(12, 1, REPLY_MS), await costOf(12, 4, REPLY_MS)];
  const gain = alone.ms / together.ms;
  const detail = `${Math.round(alone.ms / 1000)} s / ${Math.round(together.ms / 1000)} s`;
  row(
    "12 tasks with `maxParallel: 4`, against one at a time",
    `${gain.toFixed(2)}× as fast (${detail})`,
    "≥ 3×",
    gain >= 3 ? "holds" : "MISSED",
  );
}

export async function manyTasks(): Promise<void> {
  const [few, many] = [await costOf(20, 1, 0), await costOf(200, 1, 0)];
  ratio("Time for each of 200 tasks, against each of 20", many.ms / 200, few.ms / 20, 1.1);
  const [each, eachOfFew] = [many.journalBytes / 200, few.journalBytes / 20];
  target("Stored bytes for each of them", each / eachOfFew, 1.1, `${Math.round(each)} / ${Math.round(eachOfFew)}`, "×");
}
