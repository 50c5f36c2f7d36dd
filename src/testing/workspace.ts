import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { type InstalledPi, installedPis } from "./installed.ts";
import { ScriptedModel } from "./model.ts";
import type { Script } from "./script.ts";
import { MAX_OUTPUT_TOKENS } from "./wire/http.ts";
import { type Api, providerFor } from "./wire/index.ts";

export interface WorkspaceOptions {
  script?: Script;
  /** Makes `close` throw if a list in the script has replies that were never asked for. */
  failOnUnused?: boolean;
  /** Which of Pi's providers talks to the scripted model. Default: `openai-completions`. */
  api?: Api;
  /** A folder to copy into the workspace. */
  copy?: string;
  /** Files to write into it, by path. */
  files?: Record<string, string>;
  /** Make it a git repository with those files committed. */
  git?: boolean;
  /** Pi's settings, over defaults that make retries quick. */
  settings?: Record<string, unknown>;
  /** Of `scripted/model`. Default: 200,000 tokens. */
  contextWindow?: number;
  /** Default: the newest line that is installed. */
  pi?: InstalledPi;
}

export interface Workspace {
  cwd: string;
  home: string;
  /** Pi's configuration folder. */
  agentDir: string;
  /** Built from nothing: Pi finds no key in it and calls no outside host. */
  env: NodeJS.ProcessEnv;
  pi: InstalledPi;
  model: ScriptedModel;
  read(path: string): string;
  write(path: string, content: string): void;
  git(...args: string[]): string;
  /** Removes it all. Throws if the script ran out, or with `failOnUnused` if it did not. */
  close(): Promise<void>;
}

/** A dollar for a million input tokens, and two for output. */
const PRICES = { input: 1, output: 2, cacheRead: 0.1, cacheWrite: 1 };

function writeInto(folder: string, path: string, content: string): void {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), content);
}

/** A throwaway project and home, in which Pi's only provider is a scripted model. It starts no Pi. */
export async function createWorkspace(options: WorkspaceOptions = {}): Promise<Workspace> {
  const pi = options.pi ?? installedPis()[0];
  if (!pi) throw new Error("No Pi that runs on this Node is installed. Add one as a dev dependency, or pass `pi`.");
  const model = await ScriptedModel.start(options.script);
  // macOS's own temporary folder is too deep for a socket's path.
  const root = realpathSync(mkdtempSync(join(process.platform === "darwin" ? "/tmp" : tmpdir(), "goalctl-")));
  const [cwd, home] = [join(root, "project"), join(root, "home")];
  const agentDir = join(home, ".pi", "agent");
  const env = {
    HOME: home,
    PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
    TMPDIR: tmpdir(),
    LANG: "C.UTF-8",
    PI_CODING_AGENT_DIR: agentDir,
    PI_OFFLINE: "1",
    GIT_CONFIG_NOSYSTEM: "1",
  };
  const models = [
    { id: "model", contextWindow: options.contextWindow ?? 200_000, cost: PRICES },
    { id: "small", contextWindow: 24_000, cost: PRICES },
    { id: "subagent", contextWindow: 200_000, cost: PRICES },
    { id: "free", contextWindow: 200_000 },
  ].map((entry) => ({ maxTokens: MAX_OUTPUT_TOKENS, ...entry }));
  const provider = { ...providerFor(options.api ?? "openai-completions", model.url), models };
  const retry = { maxRetries: 2, baseDelayMs: 10, provider: { maxRetries: 0 } };
  writeInto(agentDir, "models.json", JSON.stringify({ providers: { scripted: provider } }));
  writeInto(
    agentDir,
    "settings.json",
    // Codex would try a WebSocket first, which the scripted model does not speak.
    JSON.stringify({
      defaultProvider: "scripted",
      defaultModel: "model",
      retry,
      transport: "sse",
      ...options.settings,
    }),
  );
  writeInto(home, ".gitconfig", "[user]\nname = test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n");
  mkdirSync(cwd);
  if (options.copy) cpSync(options.copy, cwd, { recursive: true });

  const workspace: Workspace = {
    cwd,
    home,
    agentDir,
    env,
    pi,
    model,
    read: (path) => readFileSync(join(cwd, path), "utf8"),
    write: (path, content) => writeInto(cwd, path, content),
    git: (...args) =>
      execFileSync("git", args, { cwd, env, encoding: "utf8", stdio: "pipe", maxBuffer: Infinity }).trimEnd(),
    async close() {
      await model.close();
      rmSync(root, { recursive: true, force: true, maxRetries: 5 });
      if (model.failure) throw model.failure;
      const unused = Object.entries(model.unused()).map(([role, count]) => `${count} of the ${role} role`);
      if (options.failOnUnused && unused.length > 0)
        throw new Error(`Scripted replies were not used: ${unused.join(", ")}.`);
    },
  };
  for (const [path, content] of Object.entries(options.files ?? {})) workspace.write(path, content);
  for (const args of options.git
    ? [["init"], ["add", "--all"], ["commit", "--quiet", "--allow-empty", "--message=Start"]]
    : []) {
    workspace.git(...args);
  }
  return workspace;
}
