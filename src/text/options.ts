// The options that `/goal` and `goalctl` share, and what they mean.
import type { CriterionSpec, GoalSpec, LimitsSpec, WorktreeSpec } from "../protocol/types.ts";
import { deadline, dollars, seconds, tokenCount, UsageError, wholeNumber } from "./option-values.ts";
import { oneLine } from "./strings.ts";

export { dollars, durationMs, UsageError } from "./option-values.ts";

/** What was typed, under each option's name in camel case. `--no-x` sets `x` to false. */
export interface GoalOptions {
  tokens?: string;
  cost?: string;
  for?: string;
  deadline?: boolean;
  attempts?: string;
  toolTimeout?: string;
  check?: string[];
  hiddenCheck?: string[];
  criterion?: string[];
  file?: string;
  protect?: string[];
  allowTestChanges?: boolean;
  testChanges?: boolean;
  commitMessage?: string;
  onStop?: string;
  worker?: boolean;
  backlog?: string;
  jobs?: string;
  worktree?: boolean;
  base?: string;
  copy?: string[];
  setup?: string;
}

/** Finds the project's own test command, for `--check auto`. */
export type TestCommandFinder = () => string | undefined;

const CRITERION_CHARS = 200;
const MOST_JOBS = 16;
/** Models read a criterion's text, so this one does not hold the command. */
export const HIDDEN_CHECK_TEXT = "A hidden check passes";

export function limitsFrom(options: GoalOptions, now = Date.now()): { limits?: LimitsSpec } {
  const { tokens, cost, attempts, toolTimeout } = options;
  if (options.for !== undefined && options.deadline === false)
    throw new UsageError("Give --for or --no-deadline, not both.");
  const limits: LimitsSpec = {
    ...(tokens !== undefined && { tokens: tokens === "none" ? null : tokenCount("--tokens", tokens) }),
    ...(cost !== undefined && { costUsd: cost === "none" ? null : dollars("--cost", cost) }),
    ...(attempts !== undefined && { attempts: attempts === "none" ? null : wholeNumber("--attempts", attempts) }),
    ...(toolTimeout !== undefined && {
      toolSec: toolTimeout === "none" ? null : seconds("--tool-timeout", toolTimeout),
    }),
    ...(options.for !== undefined && { deadline: deadline("--for", options.for, now) }),
    ...(options.deadline === false && { deadline: null }),
  };
  return Object.keys(limits).length > 0 ? { limits } : {};
}

export function jobCount(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= MOST_JOBS) return Number(text);
  throw new UsageError(`--jobs needs a number from 1 to ${MOST_JOBS}, not ${JSON.stringify(text)}.`);
}

export function checkCriterion(check: string): CriterionSpec {
  return { text: `\`${oneLine(check, CRITERION_CHARS)}\` passes`, check };
}

function criteriaFrom(options: GoalOptions, findTestCommand: TestCommandFinder): (string | CriterionSpec)[] {
  const commandFor = (typed: string): string => {
    const command = typed === "auto" ? findTestCommand() : typed;
    if (command !== undefined) return command;
    throw new UsageError(
      '--check auto found no test command for npm, pnpm, yarn, bun, make, cargo, go or pytest. Name one, as in --check "npm test".',
    );
  };
  return [
    ...(options.check ?? []).map((typed) => checkCriterion(commandFor(typed))),
    ...(options.hiddenCheck ?? []).map((typed) => ({
      text: HIDDEN_CHECK_TEXT,
      check: commandFor(typed),
      hidden: true,
    })),
    ...(options.criterion ?? []),
  ];
}

function worktreeFrom({ worktree, base, copy, setup }: GoalOptions): WorktreeSpec | boolean {
  const spec = { ...(base !== undefined && { base }), ...(copy && { copy }), ...(setup !== undefined && { setup }) };
  return Object.keys(spec).length > 0 ? spec : worktree === true;
}

/** Only the fields that were given, so that it serves as an update too. `--file` is left to `givenSpec`. */
export function specFrom(
  objective: string,
  options: GoalOptions,
  findTestCommand: TestCommandFinder = () => undefined,
): Partial<GoalSpec> {
  const { protect, allowTestChanges, testChanges, commitMessage, onStop } = options;
  if (allowTestChanges && testChanges === false)
    throw new UsageError("Give --allow-test-changes or --no-test-changes, not both.");
  const criteria = criteriaFrom(options, findTestCommand);
  const worktree = worktreeFrom(options);
  return {
    ...(objective && { objective }),
    ...(criteria.length > 0 && { criteria }),
    ...(protect && { protect }),
    ...(allowTestChanges && { allowTestChanges }),
    ...(testChanges === false && { allowTestChanges: false }),
    ...(commitMessage !== undefined && { commitMessage }),
    ...(onStop !== undefined && { onStop }),
    ...((options.worker || worktree) && { mode: "worker" }),
    ...(worktree && { worktree }),
    ...limitsFrom(options),
  };
}

/** `typed` over `base`. Its criteria and protected files add to those there, so that naming one drops no other. */
export function addedTo(base: Partial<GoalSpec>, typed: Partial<GoalSpec>): Partial<GoalSpec> {
  return {
    ...typed,
    ...(typed.criteria && { criteria: [...(base.criteria ?? []), ...typed.criteria] }),
    ...(typed.protect && { protect: [...(base.protect ?? []), ...typed.protect] }),
  };
}
