// `go test` names the tests that pass only when it is verbose, so checks run it that way.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";

/** Unlike `-v`, only `go test` knows this flag, so `go build` and `go vet` print what they always do. */
const VERBOSE_TESTS = "-test.v=true";
const READS_OUTPUT = /(?<!\|)\|(?!\|)|\$\(|`/;

/** The lines that being verbose adds for a test that passes. They would crowd a failure out of the evidence. */
export const GO_PROGRESS = /^(=== (RUN|PAUSE|CONT|NAME) | *--- PASS: ).*\n/gm;

function isInGoModule(folder: string): boolean {
  if (existsSync(join(folder, "go.mod")) || existsSync(join(folder, "go.work"))) return true;
  return dirname(folder) !== folder && isInGoModule(dirname(folder));
}

/** The `GOFLAGS` for this check. undefined if it has nothing to do with Go, or may depend on what Go prints. */
export async function verboseGoFlags(check: string, cwd: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  if (READS_OUTPUT.test(check) || !(/\bgo test\b/.test(check) || isInGoModule(cwd))) return undefined;
  try {
    // The variable hides flags that were saved with `go env -w`, so Go is asked for those in force.
    const options = { cwd, env: { ...env, GOTOOLCHAIN: "local" }, timeout: 5000 };
    const { stdout } = await promisify(execFile)("go", ["env", "GOFLAGS"], options);
    return `${VERBOSE_TESTS} ${stdout}`.trim();
  } catch {
    // The check itself will say what is wrong with Go.
    return undefined;
  }
}
