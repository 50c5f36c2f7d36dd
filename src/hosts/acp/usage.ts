// The context's size and the session's cost.
import type { GoalClient } from "../../../clients/typescript/index.ts";
import type { Usage } from "../../protocol/types.ts";
import type { Editor } from "./editor.ts";
import { isOldLine } from "./start-pi.ts";

const AT_MOST_EVERY_MS = 500;

interface Stats {
  cost: number;
  contextUsage?: { tokens: number | null; contextWindow: number };
}

export class UsageView {
  readonly #editor: Editor;
  readonly #client: GoalClient;
  /** What each goal's workers and judges cost. Pi 0.73.1 does not count it. */
  readonly #besidePi = new Map<string, number>();
  #timer: NodeJS.Timeout | undefined;

  constructor(editor: Editor, client: GoalClient) {
    this.#editor = editor;
    this.#client = client;
  }

  noteGoal(goalId: string, { costUsd, byRole }: Usage): void {
    if (isOldLine(this.#client)) this.#besidePi.set(goalId, costUsd - byRole.main.costUsd);
    this.sendSoon();
  }

  sendSoon(): void {
    this.#timer ??= setTimeout(() => this.send().catch(() => {}), AT_MOST_EVERY_MS).unref();
  }

  async send(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const { cost, contextUsage } = await this.#client.pi.request<Stats>({ type: "get_session_stats" });
    if (!contextUsage) return;
    const amount = [...this.#besidePi.values()].reduce((sum, more) => sum + more, cost);
    const usage = {
      used: Math.round(contextUsage.tokens ?? 0),
      size: contextUsage.contextWindow,
      cost: { amount, currency: "USD" },
    };
    this.#editor.sendState({ sessionUpdate: "usage_update", ...usage });
  }
}
