import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Criterion } from "../../protocol/types.ts";

const STEPS = ["build", "lint", "test"] as const;
type Commands = Partial<Record<(typeof STEPS)[number], string>>;

const LOCK_FILES = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun" };
const PYTHON_SETTINGS = ["pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt"];
const VIRTUAL_PYTHONS = [".venv/bin/python", "venv/bin/python"];

/** The commands of each tool that the project uses, the one nearest to its authors' habits first. */
function commandsOf(cwd: string): Commands[] {
  const has = (name: string): boolean => existsSync(join(cwd, name));
  const read = (name: string): string => (has(name) ? readFileSync(join(cwd, name), "utf8") : "");
  const those = (isDefined: (step: string) => boolean, runner: string): Commands | undefined => {
    const defined = STEPS.filter(isDefined);
    return defined.length > 0 ? Object.fromEntries(defined.map((step) => [step, `${runner} ${step}`])) : undefined;
  };
  const manager = Object.entries(LOCK_FILES).find(([file]) => has(file))?.[1] ?? "npm";
  let scripts: Record<string, string> = {};
  try {
    scripts = JSON.parse(read("package.json").trim() || "{}").scripts ?? {};
  } catch {
    // The package manager says what is wrong with it, to a worker who can fix it.
    return [{ test: `${manager} run test` }];
  }
  const usesPytest =
    has("pytest.ini") || has("conftest.py") || PYTHON_SETTINGS.some((name) => read(name).includes("pytest"));
  const python = VIRTUAL_PYTHONS.find(has) ?? "python3";
  return [
    those((step) => !!scripts[step] && !scripts[step].includes("no test specified"), `${manager} run`),
    those((step) => new RegExp(`^${step}\\s*:(?!=)`, "m").test(read("Makefile")), "make"),
    has("Cargo.toml") && { build: "cargo build", test: "cargo test" },
    has("go.mod") && { build: "go build ./...", lint: "go vet ./...", test: "go test ./..." },
    usesPytest && { test: `${python} -m pytest` },
  ].filter((commands) => !!commands);
}

/** The command that runs the project's tests, if its own files define one. */
export function projectTestCommand(cwd: string): string | undefined {
  return commandsOf(cwd).find(({ test }) => test)?.test;
}

/** The build, lint and test commands that the project's own files define. */
export function projectChecks(cwd: string): Criterion[] {
  return Object.entries(commandsOf(cwd)[0] ?? {}).map(([step, check]) => ({
    id: step,
    text: `The project's ${step} step passes`,
    check,
  }));
}
