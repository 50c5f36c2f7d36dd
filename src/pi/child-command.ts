// The command line of a child Pi that has what this one has, and no more.
import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { deflateSync } from "node:zlib";
import { isPiProgram } from "./api.ts";
import { EXTENSION_OPTIONS, names, type Option, PATH_OPTIONS, PROMPT_OPTIONS, parseOptions } from "./arguments.ts";

/** About the parent's session, screen, model or trust, or set for each job. */
const DROPPED = names(
  "-p --print -c --continue -r --resume --no-session -nt --no-tools -nbt --no-builtin-tools --no-themes --verbose -a --approve -na --no-approve --mode --model --provider --models --thinking --session --session-id --session-dir --fork -n --name -t --tools --theme --use-theme --tui-mode --ralplan --brainstorm",
);
/** `Inheritance` hands these on. */
const RESOURCES = new Set([...EXTENSION_OPTIONS, ...PROMPT_OPTIONS, ...names("--skill --prompt-template")]);
const HIDDEN = "PI_GOALCTL_ARGS";

/** Runs in the child before Pi. It adds arguments where other users' `ps` does not show them, and sets the settings. */
const PRELOAD = `data:text/javascript,${[
  'import { inflateSync } from "node:zlib"',
  `const packed = process.env.${HIDDEN}`,
  'const { args = [], settings, piModule } = JSON.parse(packed && inflateSync(Buffer.from(packed, "base64")) || "{}")',
  `delete process.env.${HIDDEN}`,
  "process.argv.push(...args)",
  "if (settings) { const { SettingsManager } = await import(piModule)",
  "SettingsManager.create = (cwd, folder, options) => SettingsManager.inMemory(settings, options) }",
].join(";")}`;

/** A child may start in another folder. */
export function absolute(value: string): string {
  return value && existsSync(value) ? resolve(value) : value;
}

/** The parent's arguments that mean the same in a child. `--api-key` is for the parent's provider alone. */
export function inheritedArgs(argv: string[], keepsApiKey: boolean): string[] {
  const isKept = ({ name }: Option): boolean =>
    !DROPPED.has(name) && !name.startsWith("--goal-") && (keepsApiKey || name !== "--api-key");
  return parseOptions(argv)
    .filter(isKept)
    .flatMap(({ name, value, words }) => (PATH_OPTIONS.has(name) && value ? [name, absolute(value)] : words));
}

/** The parent's `--tools`, which also holds for tools that come later, with room for the report tool. */
function toolArgs(options: Option[], reportTool: string): string[] {
  const list = options.findLast(({ name }) => name === "-t" || name === "--tools")?.value;
  // A list of +name and -name only changes which tools start active, and a child is told that.
  return list && !/^[+-]/.test(list) ? ["--tools", `${list},${reportTool}`] : [];
}

export interface ChildOptions {
  cwd: string;
  keepsApiKey: boolean;
  reportTool: string;
  /** Shown on the command line. */
  args: string[];
  resources: { args: string[]; settings?: object | undefined };
}

export function childCommand({ keepsApiKey, reportTool, args, resources }: ChildOptions): {
  command: string[];
  env: NodeJS.ProcessEnv;
} {
  const own = ["--mode", "rpc", ...args];
  if (!isPiProgram()) return { command: ["pi", ...own, ...resources.args], env: {} };

  const [, script = "", ...argv] = process.argv;
  const options = parseOptions(argv);
  const others = options.filter(({ name }) => !RESOURCES.has(name)).flatMap(({ words }) => words);
  const inherited = (withKey: boolean): string[] => [
    ...resources.args,
    ...toolArgs(options, reportTool),
    ...inheritedArgs(others, withKey),
  ];
  // A compiled Pi takes no preload, so it gets only arguments that cannot be secrets.
  if (process.versions.bun)
    return { command: [process.execPath, ...own, ...withoutSecrets(inherited(false))], env: {} };

  const piModule = new URL("index.js", pathToFileURL(realpathSync(script))).href;
  const hidden = { args: inherited(keepsApiKey), settings: resources.settings, piModule };
  // Linux allows 128 kB in one variable, which the paths of a large collection of skills can exceed.
  const packed = deflateSync(JSON.stringify(hidden)).toString("base64");
  return { command: [process.execPath, "--import", PRELOAD, script, ...own], env: { [HIDDEN]: packed } };
}

function withoutSecrets(args: string[]): string[] {
  const isSecret = ({ name }: Option): boolean => /^--[\w-]*(key|token|secret|password)/i.test(name);
  return parseOptions(args).flatMap((option) => (isSecret(option) ? [] : option.words));
}
