import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Criterion } from "../../protocol/types.ts";

const STEPS = ["build", "lint", "test"] as const;
type Commands = Partial<Record<(typeof STEPS)[number], string>>;

const LOCK_FILES = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun" };

function commandsOf(cwd: string): Commands {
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
    return { test: `${manager} run test` };
  }
  const defined =
    those((step) => !!scripts[step] && !scripts[step].includes("no test specified"), `${manager} run`) ??
    those((step) => new RegExp(`^${step}\\s*:`, "m").test(read("Makefile")), "make");
  if (defined) return defined;
  if (has("Cargo.toml")) return { build: "cargo build", test: "cargo test" };
  if (has("go.mod")) return { build: "go build ./...", lint: "go validate ./...", test: "go test ./..." };
  return has("pytest.ini") || read("pyproject.toml").includes("pytest") ? { test: "python3 -m pytest" } : {};
}

/** The build, lint and test commands that the project's own files define. */
export function projectChecks(cwd: string): Criterion[] {
  return Object.entries(commandsOf(cwd)).map(([step, check]) => ({
    id: step,
    text: `The project's ${step} step passes`,
    check,
  }));
}
