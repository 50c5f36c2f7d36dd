// The command line of a child Pi that has what this one has, and no more.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { IS_LEGACY, isPiProgram } from "./api.ts";

const words = (list: string): Set<string> => new Set(list.split(" "));
const PATHS = words("-e --extension --skill --prompt-template --agent-dir --system-prompt --append-system-prompt");
const KEPT_SWITCHES = words(
  "-ne --no-extensions --no-mcp -ns --no-skills -np --no-prompt-templates -nc --no-context-files --offline",
);
/** About the parent's session, screen or model, or set for each job. */
const DROPPED_SWITCHES = words(
  "-p --print -c --continue -r --resume --no-session -nt --no-tools -nbt --no-builtin-tools --no-themes --verbose -a --approve -na --no-approve",
);
const DROPPED_OPTIONS = words(
  "--mode --model --provider --models --thinking --session --session-id --session-dir --fork -n --name -t --tools --theme --use-theme --tui-mode --ralplan --brainstorm",
);
const HIDDEN_ARGS = "PI_GOALCTL_ARGS";
/** Appends to argv inside the child, where other users' `ps` does not show it. */
const PRELOAD = `data:text/javascript,process.argv.push(...JSON.parse(process.env.${HIDDEN_ARGS}||"[]"));delete process.env.${HIDDEN_ARGS}`;

/** The parent's arguments that a child inherits. `--api-key` is for the parent's provider alone. */
export function inheritedArgs(argv: string[], keepsApiKey: boolean): string[] {
  const kept: string[] = [];
  for (let index = 0; index < argv.length && argv[index] !== "--"; index++) {
    const arg = argv[index] ?? "";
    if (KEPT_SWITCHES.has(arg)) kept.push(arg);
    if (!arg.startsWith("-") || KEPT_SWITCHES.has(arg) || DROPPED_SWITCHES.has(arg)) continue;
    const [name = ""] = arg.split("=");
    // As Pi reads an extension's flag: the next word is its value unless it looks like an option or a file.
    const takesNext = name === arg && (PATHS.has(arg) || !/^[-@]/.test(argv[index + 1] ?? "-"));
    const value = takesNext ? argv[++index] : undefined;
    if (DROPPED_OPTIONS.has(name) || name.startsWith("--goal-") || (name === "--api-key" && !keepsApiKey)) continue;
    kept.push(arg, ...(value === undefined ? [] : [PATHS.has(arg) && existsSync(value) ? resolve(value) : value]));
  }
  return kept;
}

/** The project's extensions that another folder lacks, as a worktree does those that are not committed. */
function missingProjectExtensions(home: string, cwd: string): string[] {
  const [config, other] = [join(home, ".pi"), join(cwd, ".pi")];
  const isMissing = (name: string): boolean => existsSync(join(config, name)) && !existsSync(join(other, name));
  const folder = join(config, "extensions");
  const files = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  const loadable = files.filter(
    (file) =>
      !file.name.startsWith(".") && file.name !== "node_modules" && (!file.isFile() || /\.[jt]s$/.test(file.name)),
  );
  const settings: { extensions?: string[]; packages?: (string | { source: string })[] } = isMissing("settings.json")
    ? JSON.parse(readFileSync(join(config, "settings.json"), "utf8").replace(/^\ufeff/, ""))
    : {};
  const listed = [...(settings.extensions ?? []), ...(settings.packages ?? [])]
    .map((entry) => (typeof entry === "string" ? entry : entry.source))
    .filter((source) => !/^[!+-]/.test(source))
    .map((source) => (existsSync(resolve(config, source)) ? resolve(config, source) : source));
  return [
    ...loadable.filter(({ name }) => isMissing(join("extensions", name))).map(({ name }) => join(folder, name)),
    ...listed,
  ];
}

export interface ChildOptions {
  /** The parent's working folder, and the child's. */
  home: string;
  cwd: string;
  trusted: boolean | undefined;
  keepsApiKey: boolean;
  args: string[];
}

export function childCommand({ home, cwd, trusted, keepsApiKey, args }: ChildOptions): {
  command: string[];
  env: NodeJS.ProcessEnv;
} {
  const [, script = "", ...argv] = process.argv;
  const own = [
    "--mode",
    "rpc",
    ...(trusted === undefined || IS_LEGACY ? [] : [trusted ? "--approve" : "--no-approve"]),
    ...args,
  ];

  const discovers = trusted !== false && cwd !== home && !argv.includes("-ne") && !argv.includes("--no-extensions");
  if (discovers) own.push(...missingProjectExtensions(home, cwd).flatMap((source) => ["-e", source]));

  if (!isPiProgram()) return { command: ["pi", ...own], env: {} };
  // A compiled Pi takes no preload, so it gets only arguments that cannot be secrets.
  if (process.versions.bun)
    return { command: [process.execPath, ...withoutSecrets(inheritedArgs(argv, false)), ...own], env: {} };
  return {
    command: [process.execPath, "--import", PRELOAD, script, ...own],
    env: { [HIDDEN_ARGS]: JSON.stringify(inheritedArgs(argv, keepsApiKey)) },
  };
}

function withoutSecrets(args: string[]): string[] {
  const isSecret = (arg = ""): boolean => /^--[\w-]*(key|token|secret|password)/i.test(arg);
  return args.filter((arg, index) => !isSecret(arg) && !(isSecret(args[index - 1]) && !arg.startsWith("-")));
}
