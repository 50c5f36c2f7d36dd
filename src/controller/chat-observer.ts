// What the goal makes of runs, messages and subagents that it did not start.
import { requestBarrier } from "../goal/rules.ts";
import { isActive } from "../goal/state.ts";
import { charged, woken } from "../goal/transitions.ts";
import { fenced, prompt } from "../prompts/index.ts";
import type { RoleUsage } from "../protocol/types.ts";
import { truncate } from "../text/strings.ts";
import type { Engine } from "./engine.ts";
import { resume } from "./methods/commands.ts";
import { billed, type ChatObserver, type Subagent } from "./ports/agents.ts";
import type { Ending } from "./worker-registry.ts";

const STEER_CHARS = 100_000;

export function chatObserverOf(engine: Engine): ChatObserver {
  const { ledger, ports } = engine;
  /** The goal, if this process works on it. */
  const working = () => (engine.loop && isActive(ledger.goal) ? ledger.goal : undefined);
  return {
    async userSpoke(text) {
      const { goal } = ledger;
      if (engine.loop && goal?.waitingFor?.kind === "model") ledger.record(woken(goal));
      if (goal?.reason?.code !== "needs_input") return false;
      // The question was a worker's. The main agent would take the answer as an order of its own.
      const message = goal.spec.mode === "solo" ? undefined : truncate(text, STEER_CHARS);
      try {
        await engine.enqueue("write", () => resume(engine, { goalId: goal.id, ...(message && { message }) }));
      } catch {
        // It cannot go on, as its status still says, so this is ordinary chat.
        return false;
      }
      if (message) ports.main.post(prompt("answered", { message: fenced("message", message) }));
      return !!message;
    },

    runBegins() {
      const goal = working();
      if (!engine.loop || goal?.spec.mode !== "solo") return "";
      engine.loop.mayTakeOver = true;
      return engine.historyOf(goal).briefing.news(goal);
    },

    beforeRequest({ byUser, subagents }) {
      if (!byUser && subagents.some((id) => engine.stoppedSubagents.has(id))) return false;
      const goal = working();
      if (!goal || (!byUser && engine.loop?.mayTakeOver && engine.loop.takeOver())) return true;
      if (!byUser && engine.loop?.mayTakeOver && requestBarrier(goal, Date.now())) return false;
      ledger.record({ ...goal, turns: goal.turns + 1 });
      return true;
    },

    usesTools() {
      if (engine.loop?.mayTakeOver) engine.loop.takeOver();
    },

    spent(spend) {
      const goal = working();
      if (goal) ledger.record(charged(goal, "main", billed(spend)));
    },

    compacted(kept) {
      if (ledger.goal) engine.historyOf(ledger.goal).briefing.compacted(kept);
    },

    mayWarmCache() {
      const goal = working();
      return !!goal && goal.activity !== "waiting" && !requestBarrier(goal, Date.now());
    },
  };
}

export interface SubagentObserver {
  started(subagent: Subagent): void;
  /** `usage` and `turns` are what was spent since the last call. */
  progressed(id: string, progress: { usage: RoleUsage; turns: number; currentTool: string | null; at: number }): void;
  ended(id: string, ending: Ending & { sessionFile: string | undefined }): void;
}

export function subagentObserverOf(engine: Engine): SubagentObserver {
  const { workers, ledger } = engine;
  return {
    started({ stop, ...identity }) {
      if (ledger.state.workers[identity.id]) {
        workers.running.set(identity.id, { owner: "user", stop, lastActivityAt: Date.now(), currentTool: null });
      } else if (engine.claim()) {
        const owner = engine.loop?.hasMainAgent ? "goal" : "user";
        workers.started({ ...identity, runner: "pi-subagents", sessionFile: null }, { owner, stop });
      }
    },

    progressed(id, { usage, turns, currentTool, at }) {
      workers.touch(id, currentTool, at);
      if (usage.tokens || usage.costUsd || turns) workers.charge(id, usage, turns);
    },

    ended(id, { sessionFile, ...ending }) {
      if (!workers.running.has(id)) return;
      workers.ended(id, ending, sessionFile);
      if (engine.loop && ledger.goal?.waitingFor?.kind === "model") ledger.record(woken(ledger.goal));
    },
  };
}
