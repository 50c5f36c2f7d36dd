import { statSync } from "node:fs";
import { messageOf } from "../../protocol/errors.ts";
import { type GoalSpec, MAX_MESSAGE_BYTES } from "../../protocol/types.ts";
import { readGoalFile } from "../../text/json-file.ts";
import { addedTo, type GoalOptions, specFrom, UsageError } from "../../text/options.ts";

export interface SpecOptions extends GoalOptions {
  file?: string;
  pipeline?: boolean;
  backlog?: string;
}

function specInFile(path: string): GoalSpec {
  try {
    if (statSync(path).size > MAX_MESSAGE_BYTES) throw new Error(`${path} is over the limit of 4 MiB`);
    return readGoalFile(path);
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
}

/** What the file and the options give. Criteria and protected files add up; otherwise an option wins. */
export function givenSpec(words: string[], options: SpecOptions): Partial<GoalSpec> {
  const { file, pipeline, backlog, worker } = options;
  if ([pipeline, backlog, worker].filter(Boolean).length > 1)
    throw new UsageError("Give only one of --worker, --pipeline and --backlog.");
  const read: Partial<GoalSpec> = file ? specInFile(file) : {};
  const typed = specFrom(words.join(" "), options);
  return {
    ...read,
    ...addedTo(read, typed),
    ...(read.limits && typed.limits && { limits: { ...read.limits, ...typed.limits } }),
    ...(read.mode && read.mode !== "solo" && !worker && { mode: read.mode }),
    ...(pipeline && { mode: "pipeline" }),
    ...(backlog && { mode: "backlog", backlog: { file: backlog } }),
  };
}

export function wholeSpec(words: string[], options: SpecOptions): GoalSpec {
  const spec = givenSpec(words, options);
  const objective = spec.objective ?? (options.backlog && `Finish every story in ${options.backlog}.`);
  if (!objective) throw new UsageError("Give an objective, --file or --backlog.");
  return { ...spec, objective };
}
