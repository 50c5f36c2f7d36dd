import type { GoalSpec } from "../../protocol/types.ts";
import * as given from "../../text/given-spec.ts";
import { type GoalOptions, UsageError } from "../../text/options.ts";
import { projectTestCommand } from "../../workspace/checks/project-checks.ts";
import { folderOf } from "../folders.ts";

export interface SpecOptions extends GoalOptions {
  cwd?: string;
  pipeline?: boolean;
  approvePlan?: boolean;
}

/** What the file and the options give. */
export function givenSpec(words: string[], options: SpecOptions): Partial<GoalSpec> {
  const { pipeline, backlog, worker, cwd } = options;
  if ([pipeline, backlog, worker].filter(Boolean).length > 1)
    throw new UsageError("Give only one of --worker, --pipeline and --backlog.");
  const place = { cwd: process.cwd(), findTestCommand: () => projectTestCommand(folderOf(cwd)) };
  const spec = { ...given.givenSpec(words.join(" "), options, place), ...(pipeline && { mode: "pipeline" as const }) };
  if (!options.approvePlan) return spec;
  if (spec.mode !== "pipeline") throw new UsageError("--approve-plan goes with --pipeline.");
  return { ...spec, pipeline: { ...spec.pipeline, approvePlan: true } };
}

export function wholeSpec(words: string[], options: SpecOptions): GoalSpec {
  const spec = givenSpec(words, options);
  const { objective } = spec;
  if (!objective) throw new UsageError("Give an objective, --file or --backlog.");
  return { ...spec, objective };
}
