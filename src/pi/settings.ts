import { describeIssue, GoalError, messageOf } from "../protocol/errors.ts";
import type { GoalSettings, Settings } from "../protocol/types.ts";
import { findIssue } from "../protocol/validate.ts";
import { stripControls } from "../text/strings.ts";
import { type ExtensionAPI, merged, type PiSettings } from "./api.ts";

export function checkedBlock<K extends keyof Settings>(block: K, value: unknown): Settings[K] {
  const issue = value === undefined ? undefined : findIssue("Settings", { [block]: value });
  if (!issue) return value as Settings[K];
  const path = issue.path.slice(1).replaceAll("/", ".");
  throw new GoalError("unavailable", `Bad setting ${describeIssue({ ...issue, path })}.`);
}

/** Throws for a flag that is given and is not a number above 0. */
export function numberFlag(pi: ExtensionAPI, name: string, kind: "number" | "whole number"): number | undefined {
  const text = pi.getFlag(name);
  if (text === undefined) return undefined;
  const value = Number(text);
  if (value > 0 && value <= 2_000_000 && (kind === "number" || Number.isInteger(value))) return value;
  throw new GoalError(
    "unavailable",
    `--${name} needs a ${kind} from above 0 to 2,000,000, not ${JSON.stringify(text)}.`,
  );
}

/** Flags over settings. A block is checked when it is read, so that a bad one stops only what needs it. */
export function goalSettings(pi: ExtensionAPI, raw: PiSettings): Settings {
  return {
    get goal() {
      const model = pi.getFlag("goal-evaluator-model");
      const timeoutSec = numberFlag(pi, "goal-evaluator-timeout", "number");
      const evaluator = { ...(typeof model === "string" && { model }), ...(timeoutSec && { timeoutSec }) };
      return merged<GoalSettings>(checkedBlock("goal", raw.goal) ?? {}, { evaluator });
    },
    get ralplan() {
      return checkedBlock("ralplan", raw.ralplan);
    },
  };
}

/** What is wrong with each block, safe to print. */
export function settingsFaults(raw: PiSettings): string[] {
  return (["goal", "ralplan"] as const).flatMap((block) => {
    try {
      checkedBlock(block, raw[block]);
      return [];
    } catch (error) {
      return [stripControls(`pi-goalctl: ${messageOf(error)}`)];
    }
  });
}
