// What the goal makes of runs and messages of the main agent that it did not start.
import { loadInTurn } from "../async/lazy.ts";
import { usesSessionAgent } from "../goal/modes.ts";
import { requestBarrier } from "../goal/rules.ts";
import { type GoalState, isActive } from "../goal/state.ts";
import { fenced, prompt } from "../prompts/index.ts";
import type { Image } from "../protocol/types.ts";
import { truncate } from "../text/strings.ts";
import type { Engine } from "./engine.ts";
import { type ChatObserver, spendEvents } from "./ports/agents.ts";
import { attaching, withImages } from "./runs/images.ts";

const STEER_CHARS = 100_000;
const CHAT_CHARS = 4000;

export function chatObserverOf(engine: Engine): ChatObserver {
  const { ledger, ports } = engine;
  /** The goal, if this process works on it. */
  const working = (): GoalState | undefined => (engine.loop && isActive(ledger.goal) ? ledger.goal : undefined);
  /** A run that began before the goal became active is the user's alone. */
  const mayBecomeAttempt = (goal: GoalState, runBeganAt: number): boolean =>
    usesSessionAgent(goal.spec) && runBeganAt >= goal.statusChangedAt;

  return {
    async userSpoke(text, images) {
      const { goal } = ledger;
      if (engine.loop && goal?.waitingFor?.kind === "model") ledger.record([{ type: "woken" }]);
      const isAnswer = goal?.reason?.code === "needs_input";
      const noteChat = (): void => {
        if (working() && text.trim()) ledger.record([{ type: "chatted", message: truncate(text, CHAT_CHARS) }]);
      };
      if (!isAnswer) noteChat();
      if (!goal || !isAnswer) return false;
      // The question was a worker's. The main agent would take the answer as an order of its own.
      const message = usesSessionAgent(goal.spec) ? undefined : truncate(text, STEER_CHARS);
      try {
        await engine.enqueue("write", async (context) => {
          const { resume } = await loadInTurn(() => import("./methods/resume.ts"));
          // Pi's images have the contract's shape, and `attaching` refuses other formats.
          if (message && ledger.goal?.key === goal.key)
            ledger.commit(attaching(ledger, ledger.goal, images as Image[]));
          return resume(context, { goalId: goal.id, ...(message && { message }) });
        });
      } catch {
        // It cannot go on, as its status still says, so this is ordinary chat.
        return false;
      }
      if (!message) noteChat();
      else ports.main.post({ text: prompt("answered", { message: fenced("message", message) }), summary: message });
      return !!message;
    },

    runBegins() {
      const goal = working();
      if (!goal || !usesSessionAgent(goal.spec)) return undefined;
      const { briefing } = engine.historyOf(goal);
      const news = briefing.news(goal);
      return news && withImages(ledger, news, briefing.takeImages(goal));
    },

    beforeRequest({ byUser, subagents, beganAt }) {
      if (!byUser && subagents.some((id) => engine.stoppedSubagents.has(id))) return false;
      const goal = working();
      if (!goal) return true;
      if (!byUser && mayBecomeAttempt(goal, beganAt)) {
        if (engine.loop?.takeOver()) return true;
        if (requestBarrier(goal, Date.now())) return false;
      }
      ledger.record([{ type: "turnsBegan", count: 1 }]);
      return true;
    },

    usesTools({ beganAt }) {
      const goal = working();
      if (goal && mayBecomeAttempt(goal, beganAt)) engine.loop?.takeOver();
    },

    spent(spend) {
      if (working()) ledger.record(spendEvents("main", spend));
    },

    compacted(kept) {
      engine.history?.briefing.compacted(kept);
    },

    mayWarmCache() {
      const goal = working();
      return !!goal && goal.activity !== "waiting" && !requestBarrier(goal, Date.now());
    },
  };
}
