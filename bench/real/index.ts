// npm run bench -- real --url URL --model NAME [--context N] [--reply N] [--minutes N] [--kind a,b] [--sample N]
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { countOf, row, table } from "../measure.ts";
import { faultsOf } from "./audit.ts";
import { play } from "./play.ts";
import { TRIALS, type Trial, usualTrials } from "./trials.ts";

export const REAL_OPTIONS = {
  url: { type: "string" },
  context: { type: "string" },
  reply: { type: "string" },
  minutes: { type: "string" },
} as const;

type Options = Partial<Record<keyof typeof REAL_OPTIONS | "model" | "kind" | "sample" | "seed", string>>;

function chosenBy({ kind, sample = "4", seed = "1" }: Options): Trial[] {
  if (!kind) return usualTrials(countOf("sample", sample), seed);
  return kind.split(",").map((name) => {
    const trial = TRIALS.find((each) => each.name === name);
    if (!trial) throw new Error(`--kind takes: ${TRIALS.map((each) => each.name).join(", ")}`);
    return trial;
  });
}

export async function measureReal(options: Options): Promise<void> {
  const { url, model, context = "8192", reply = "1000", minutes = "15" } = options;
  if (!model || !url || !/^https?:\/\//.test(url))
    throw new Error("Name your server and its model: real --url http://127.0.0.1:8080/v1 --model NAME");
  const setup = {
    url,
    model,
    contextWindow: countOf("context", context),
    maxTokens: countOf("reply", reply),
    minutes: countOf("minutes", minutes),
  };
  const trials = chosenBy(options);
  const folder = mkdtempSync(join(tmpdir(), "goalctl-real-"));
  console.log(`\nThe transcripts are in ${folder}.`);

  table("Goal", "Ended as", "Bug fixed", "Requests", "Seconds", "");
  for (const trial of trials) {
    const played = await play(trial, setup);
    const { goal, exchanges, isFixed } = played;
    writeFileSync(join(folder, `${trial.name}.json`), JSON.stringify(played, null, 2));
    if (exchanges.every(({ status }) => status === 0) && goal.reason?.code !== "deadline" && exchanges.length > 0)
      throw new Error(`No server answers at ${url}.`);
    const faults = faultsOf(played);
    const result = faults.length > 0 ? `MISSED: ${faults.join(" ")}` : "holds";
    const seconds = Math.round(goal.usage.activeSec);
    row(trial.name, goal.reason?.code ?? "", isFixed ? "yes" : "no", exchanges.length, seconds, result);
    if (faults.length > 0) process.exitCode = 1;
  }
}
