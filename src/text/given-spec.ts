// A goal's spec from a goal file and options together. It is apart from options.ts, since validators load slowly.
import { statSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { messageOf } from "../protocol/errors.ts";
import { type GoalSpec, MAX_MESSAGE_BYTES } from "../protocol/types.ts";
import { readGoalFile } from "./json-file.ts";
import { addedTo, type GoalOptions, jobCount, specFrom, type TestCommandFinder, UsageError } from "./options.ts";

/** Where the options were typed. */
export interface Place {
  /** What the path of `--file` is relative to. */
  cwd: string;
  findTestCommand: TestCommandFinder;
}

function specInFile(cwd: string, typedPath: string): GoalSpec {
  const path = resolve(cwd, typedPath.replace(/^~(?=\/)/, homedir));
  try {
    if (statSync(path).size > MAX_MESSAGE_BYTES) throw new Error(`${path} is over the limit of 4 MiB`);
    return readGoalFile(path);
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
}

function mergedWorktree(read: GoalSpec["worktree"], typed: GoalSpec["worktree"]): Pick<GoalSpec, "worktree"> {
  if (typeof read !== "object") return {};
  if (typeof typed !== "object") return { worktree: read };
  const copy = [...(read.copy ?? []), ...(typed.copy ?? [])];
  return { worktree: { ...read, ...typed, ...(copy.length > 0 && { copy }) } };
}

function withBacklog(spec: Partial<GoalSpec>, { backlog: file, jobs, worker }: GoalOptions): Partial<GoalSpec> {
  if (file === undefined && jobs === undefined) return spec;
  if (file === undefined && spec.mode !== "backlog") throw new UsageError("--jobs goes with --backlog.");
  if (worker) throw new UsageError("Give --worker or --backlog, not both.");
  const typed = { ...(file !== undefined && { file }), ...(jobs !== undefined && { maxParallel: jobCount(jobs) }) };
  const objective = spec.objective ?? `Finish every story in ${file}.`;
  return { ...spec, objective, mode: "backlog", backlog: { ...spec.backlog, ...typed } };
}

/** What the file and the options give. Lists add up; otherwise an option wins. */
export function givenSpec(objective: string, options: GoalOptions, place: Place): Partial<GoalSpec> {
  const read: Partial<GoalSpec> = options.file === undefined ? {} : specInFile(place.cwd, options.file);
  const typed = specFrom(objective, options, place.findTestCommand);
  const merged = {
    ...read,
    ...addedTo(read, typed),
    ...(read.limits && typed.limits && { limits: { ...read.limits, ...typed.limits } }),
    ...(read.mode && read.mode !== "solo" && !options.worker && { mode: read.mode }),
    ...mergedWorktree(read.worktree, typed.worktree),
  };
  return withBacklog(merged, options);
}
