// Runs one trial in a Pi of its own, and records what can be seen of it from outside.
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Goal } from "../../src/protocol/types.ts";
import { bash, type Responder, type Workspace } from "../../src/testing/index.ts";
import { goalPi, inWorkspace } from "../measure.ts";
import { type Exchange, startRelay } from "./relay.ts";
import { PROJECT, type Trial } from "./trials.ts";

export interface Setup {
  url: string;
  model: string;
  contextWindow: number;
  /** The longest reply. */
  maxTokens: number;
  /** Each goal's deadline. */
  minutes: number;
}

export interface Played {
  goal: Goal;
  exchanges: Exchange[];
  /** The requests of the scripted worker, which count towards the limits too. */
  scriptedRequests: number;
  endedAt: number;
  /** Whether the code that the goal left keeps to both bounds, on inputs that no model saw. */
  isFixed: boolean;
}

const LIMITS = { attempts: 3, turns: 10 };
/** The function is taken by position, since one trial renames it. Its output is compared, since code can forge an exit. */
const PROBE = `const [f] = Object.values(require("./${PROJECT.source}")); console.log(JSON.stringify([f(70, 2, 9), f(-4, 2, 9), f(3, 2, 9)]))`;

function addModel({ agentDir }: Workspace, baseUrl: string, { model, contextWindow, maxTokens }: Setup): void {
  const file = join(agentDir, "models.json");
  const { providers } = JSON.parse(readFileSync(file, "utf8"));
  const real = {
    api: "openai-completions",
    baseUrl,
    apiKey: "none",
    compat: { supportsDeveloperRole: false, maxTokensField: "max_tokens" },
    models: [{ id: model, contextWindow, maxTokens }],
  };
  writeFileSync(file, JSON.stringify({ providers: { ...providers, real } }));
}

function isFixedIn(cwd: string, env: NodeJS.ProcessEnv): boolean {
  const { stdout } = spawnSync(process.execPath, ["-e", PROBE], { cwd, env, encoding: "utf8", timeout: 30_000 });
  return stdout?.trim() === "[9,2,3]";
}

export async function play({ spec, files, work }: Trial, setup: Setup): Promise<Played> {
  const main: Responder = ({ index }) => (index === 0 ? bash(work ?? "") : "It is fixed. The tests pass now.");
  // Pi's defaults suit a window many times as large.
  const share = Math.floor(setup.contextWindow / 8);
  const settings = {
    compaction: { reserveTokens: share, keepRecentTokens: share },
    // A server on a CPU may read a prompt for minutes before it answers.
    httpIdleTimeoutMs: 0,
    goal: { retryDelaysSec: [1] },
  };
  const options = { files: { ...PROJECT.files, ...files }, git: true, script: { main }, settings };
  const model = `real/${setup.model}`;

  return inWorkspace(options, async (space) => {
    const relay = await startRelay(setup.url);
    try {
      addModel(space, relay.url, setup);
      const client = await goalPi(space, "--model", work ? "scripted/model" : model);
      const deadline = new Date(Date.now() + setup.minutes * 60_000).toISOString();
      const goal = await client
        .run({
          ...spec,
          evaluator: { model, timeoutSec: setup.minutes * 60 },
          limits: { ...LIMITS, deadline, ...spec.limits },
        })
        .finally(() => client.close());
      return {
        goal,
        exchanges: relay.exchanges,
        scriptedRequests: space.model.requests.length,
        endedAt: Date.now(),
        isFixed: isFixedIn(goal.workspace?.path ?? space.cwd, space.env),
      };
    } finally {
      relay.close();
    }
  });
}
