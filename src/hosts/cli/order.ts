import type { CreateParams, GoalClient, GoalResult, ResumeParams } from "../../../clients/typescript/index.ts";
import type { LaunchOptions } from "../launch.ts";

/** How to start Pi, and the first call to make. */
export interface Order {
  launch: LaunchOptions;
  first: { create: CreateParams } | { resume: ResumeParams };
}

export function begin(client: GoalClient, { first }: Order): Promise<GoalResult> {
  return "create" in first ? client.create(first.create) : client.resume(first.resume);
}
