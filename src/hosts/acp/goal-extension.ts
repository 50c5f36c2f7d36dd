// `_session/goal`: the extension of ACP with which an editor shows a goal and has buttons for it.
import type { ClientCapabilities } from "@agentclientprotocol/sdk";
import { z } from "zod";
import type { GoalClient } from "../../../clients/typescript/index.ts";
import type { Goal, Status } from "../../protocol/types.ts";

export const CONTROL_METHOD = "_session/goal";

export const controlParams = z.discriminatedUnion("action", [
  z.object({ sessionId: z.string(), action: z.literal("set"), objective: z.string() }),
  z.object({ sessionId: z.string(), action: z.enum(["pause", "resume", "clear"]) }),
]);
export type Control = z.infer<typeof controlParams>;

const STATUSES: Record<Status, string> = {
  active: "active",
  paused: "paused",
  blocked: "blocked",
  budget_limited: "limited",
  usage_limited: "limited",
  expired: "limited",
  complete: "complete",
};

/** JetBrains Air has a key of its own. */
function metaFor({ _meta }: ClientCapabilities, goal: object | null): Record<string, unknown> {
  const isAir = (_meta?.jetbrains as { air?: unknown } | null | undefined)?.air;
  return isAir ? { jetbrains: { air: { version: 1, goal } } } : { goal };
}

export function goalCapability(capabilities: ClientCapabilities): Record<string, unknown> {
  return metaFor(capabilities, {
    version: 1,
    controlMethod: CONTROL_METHOD,
    actions: ["set", "pause", "resume", "clear"],
  });
}

export function goalSnapshot(capabilities: ClientCapabilities, goal: Goal | null): Record<string, unknown> {
  const snapshot = goal && {
    objective: goal.objective,
    status: STATUSES[goal.status],
    controlMethod: CONTROL_METHOD,
    iterations: goal.usage.attempts,
    lastReason: goal.reason?.message,
    createdAt: Date.parse(goal.createdAt),
    updatedAt: Date.parse(goal.updatedAt),
    tokenBudget: goal.limits.tokens ?? undefined,
    tokensUsed: goal.usage.tokens,
    timeUsedSeconds: Math.round(goal.usage.activeSec),
  };
  return metaFor(capabilities, snapshot);
}

export async function controlGoal(client: GoalClient, control: Control): Promise<void> {
  if (control.action === "set") await client.create({ objective: control.objective, replace: true });
  else await client.request(`goal/${control.action}`, {});
}
