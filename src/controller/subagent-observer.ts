// What the goal makes of the runs that the model or the user starts with pi-subagents.
import type { Engine } from "./engine.ts";
import type { SubagentObserver } from "./ports/agents.ts";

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

    progressed(id, { usage, turns, isEstimated, currentTool, at }) {
      workers.touch(id, currentTool, at);
      if (usage.tokens || usage.costUsd || turns) workers.charge(id, usage, turns, isEstimated);
    },

    ended(id, { sessionFile, ...ending }) {
      if (!workers.running.has(id)) return;
      workers.ended(id, ending, sessionFile);
      if (engine.loop && ledger.goal?.waitingFor?.kind === "model") ledger.record([{ type: "woken" }]);
    },

    hasOwnWorker: () => workers.hasOwnWorker,
  };
}
