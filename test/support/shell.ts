import { runChecks } from "../../src/workspace/checks/run.ts";
import { RUNNER_ENV, writeFiles } from "./projects.ts";
import { temporaryFolder } from "./repository.ts";

/** Read before any test replaces HOME, where Go and Rust keep their tools. The runners must not notice our Vitest. */
const INHERITED = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(VITEST|NO_COLOR|FORCE_COLOR|NODE_ENV)/.test(name)),
);

/** A folder with these files, removed when the test ends. */
export function folderWith(files = {}) {
  const folder = temporaryFolder();
  writeFiles(folder, files);
  return folder;
}

/** Runs commands as a goal's checks. */
export function runAsChecks(cwd, commands, { env = {}, ...options } = {}) {
  const shell = { commandLine: (command) => ["/bin/sh", "-c", command], env: { ...INHERITED, ...RUNNER_ENV, ...env } };
  const criteria = commands.map((check, index) => ({ id: `c${index + 1}`, text: check, check }));
  return runChecks(shell, cwd, criteria, new AbortController().signal, options);
}

export async function runAsCheck(cwd, command, options) {
  return (await runAsChecks(cwd, [command], options))[0];
}
