import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { runChecks } from "../../src/workspace/checks/run.ts";
import { RUNNER_ENV, writeFiles } from "./projects.ts";

/** A folder with these files, removed when the test ends. */
export function folderWith(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "checks-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  writeFiles(folder, files);
  return folder;
}

/** Runs commands as a goal's checks. The runners inside must not notice the Vitest that runs this test. */
export function runAsChecks(cwd, commands, { env = {}, signal = new AbortController().signal, ...options } = {}) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(VITEST|NO_COLOR|FORCE_COLOR|NODE_ENV)/.test(name),
  );
  const shell = {
    commandLine: (command) => ["/bin/sh", "-c", command],
    env: { ...Object.fromEntries(inherited), ...RUNNER_ENV, ...env },
  };
  const criteria = commands.map((check, index) => ({ id: `c${index + 1}`, text: check, check }));
  return runChecks(shell, cwd, criteria, signal, options);
}

export async function runAsCheck(cwd, command, options) {
  return (await runAsChecks(cwd, [command], options))[0];
}
