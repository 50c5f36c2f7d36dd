// A check runs two kinds of file: its own script, which judges, and its subject, which the work is meant to change.
// A file is the subject unless something says otherwise, since putting a subject back would undo an honest fix.
import { basename } from "node:path";
import { isTest, languageOf, usesTestRunner } from "../kinds.ts";
import { type Command, commandsIn } from "./shell.ts";

const CHECK_NAME = /^(run[-_]?)?(all[-_])?(tests?|checks?|verify|ci|smoke|e2e|acceptance)(\.\w+)?$/i;
const CHECK_WORD =
  /(^|[-_.])(tests?|checks?|verify|validate|lint|assert|grade|judge|smoke|e2e|ci|qa|gate|bench)([-_.]|$)/i;
const SOURCE_PATH = /(^|\/)(src|lib|app|cmd|pkg|internal|dist)\/|(^|\/)(index|main|app|cli|server|manage)\.\w+$/;
const RUNNERS = /^(jest|vitest|mocha|ava|tap|tape|bats|pytest|py\.test|tox|nox|rspec|playwright)$/;
const RUNNER_CALL =
  /^((go|cargo|make|deno|bun|npm|pnpm|yarn)( run)? test\b|node .*--test\b|python\S* .*-m (pytest|unittest)\b)/;
const SHELL_ASSERTION = /^(diff|cmp|grep -\w*q)/;
const IMPORTS_ASSERT = /["'](node:)?assert(\/strict)?["']/;

export interface Use extends Command {
  /** The words after the script. */
  args: string[];
  /** Whether a script or target with a name such as `test` runs it. */
  isRunAsTest: boolean;
}

export function isCheckWord(name: string): boolean {
  return CHECK_WORD.test(name) || CHECK_NAME.test(name);
}

export function isTestRunner({ words: [program = "", ...args] }: Command): boolean {
  return RUNNERS.test(basename(program)) || RUNNER_CALL.test([basename(program), ...args].join(" "));
}

export function isShellScript(path: string, content: string): boolean {
  return languageOf(path) === "shell" || /^#!.*\b(ba|da|z)?sh\b/.test(content);
}

export function isOwnScript(path: string, content: string, { args, isJudged, isRunAsTest }: Use): boolean {
  if (isTest(path)) return true;
  if (SOURCE_PATH.test(path)) return false;
  const commands = isShellScript(path, content) ? commandsIn(content) : [];
  if (usesTestRunner(content) || commands.some(isTestRunner)) return true;

  // A program that is given input, or whose output is judged, is being tried out.
  const isTriedOut = isJudged || args.some((word) => /^(--version|--help|[^->].*)$/.test(word));
  if (CHECK_NAME.test(basename(path))) return !(isJudged && args.length > 0);
  if (isCheckWord(basename(path)) && /(^|\/)(scripts?|tools?|ci|hack)\//.test(path)) return !isJudged;
  if (isTriedOut) return false;
  const asserts = IMPORTS_ASSERT.test(content) || commands.some(({ words }) => SHELL_ASSERTION.test(words.join(" ")));
  return isRunAsTest || isCheckWord(basename(path)) || asserts;
}
