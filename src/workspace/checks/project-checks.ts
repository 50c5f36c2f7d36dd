import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Criterion } from "../../protocol/types.ts";

const STEPS = ["build", "lint", "test"] as const;
type Commands = Partial<Record<(typeof STEPS)[number], string>>;

const LOCK_FILES = {
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
  "package-lock.json": "npm",
};
const MAKEFILES = ["GNUmakefile", "makefile", "Makefile"];
const PYTHON_SETTINGS = ["pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt"];
const PYTEST_FILES = ["pytest.ini", ".pytest.ini", "pytest.toml", "conftest.py", "tests/conftest.py"];
const VIRTUAL_ENVIRONMENTS = [".venv", "venv"];

interface Manifest {
  scripts?: Record<string, string>;
  packageManager?: string;
}

/** A package of a workspace has its lock file further up, at most at the repository's root. */
function managerByLockFile(folder: string): string {
  const manager = Object.entries(LOCK_FILES).find(([file]) => existsSync(join(folder, file)))?.[1];
  const isTop = existsSync(join(folder, ".git")) || dirname(folder) === folder;
  return manager ?? (isTop ? "npm" : managerByLockFile(dirname(folder)));
}

/** The commands of each tool that the project uses, the one nearest to its authors' habits first. */
function commandsOf(cwd: string): Commands[] {
  const has = (name: string): boolean => existsSync(join(cwd, name));
  const read = (name: string): string => (has(name) ? readFileSync(join(cwd, name), "utf8") : "");
  const those = (isDefined: (step: string) => boolean, runner: string): Commands | undefined => {
    const defined = STEPS.filter(isDefined);
    return defined.length > 0 ? Object.fromEntries(defined.map((step) => [step, `${runner} ${step}`])) : undefined;
  };
  let manifest: Manifest;
  try {
    manifest = JSON.parse(read("package.json").trim() || "{}") ?? {};
  } catch {
    // The package manager says what is wrong with it, to a worker who can fix it.
    return [{ test: `${managerByLockFile(cwd)} run test` }];
  }
  const manager = /^(npm|pnpm|yarn|bun)@/.exec(manifest.packageManager ?? "")?.[1] ?? managerByLockFile(cwd);
  const hasScript = (step: string): boolean => {
    const script = manifest.scripts?.[step];
    return typeof script === "string" && script.trim() !== "" && !script.includes("no test specified");
  };
  const makefile = read(MAKEFILES.find(has) ?? "Makefile");
  const environment = VIRTUAL_ENVIRONMENTS.find((folder) => has(`${folder}/bin/python`));
  const python = environment ? `${environment}/bin/python` : "python3";
  const usesPytest =
    PYTEST_FILES.some(has) ||
    PYTHON_SETTINGS.some((name) => read(name).includes("pytest")) ||
    (environment !== undefined && has(`${environment}/bin/pytest`));
  return [
    those(hasScript, `${manager} run`),
    those((step) => new RegExp(`^${step}\\s*:(?!:?=)`, "m").test(makefile), "make"),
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
  const test = projectTestCommand(cwd);
  return Object.entries({ ...commandsOf(cwd)[0], ...(test && { test }) }).map(([step, check]) => ({
    id: step,
    text: `The project's ${step} step passes`,
    check,
  }));
}
