import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { describeIssue, GoalError, messageOf } from "../protocol/errors.ts";
import type { GoalSettings, Settings } from "../protocol/types.ts";
import { findIssue } from "../protocol/validate.ts";
import { stripControls } from "../text/strings.ts";
import { agentDir, type ExtensionAPI, type ExtensionContext, isHeadless, merged, type PiSettings } from "./api.ts";

const HEADLESS_TURNS = 50;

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

/** Pi merges a project's settings over the user's, so the user's own file is read again. */
function usersOwnOnStop(): unknown {
  try {
    return JSON.parse(readFileSync(join(agentDir(), "settings.json"), "utf8").replace(/^\ufeff/, "")).goal?.onStop;
  } catch {
    return undefined;
  }
}

/** The `goal` block. `onStop` is a shell command that runs unasked, so a project cannot set it. */
function goalBlock({ goal }: PiSettings): unknown {
  if (!goal || typeof goal !== "object" || !("onStop" in goal)) return goal;
  const { onStop: _, ...others } = goal;
  const onStop = usersOwnOnStop();
  return onStop === undefined ? others : { ...others, onStop };
}

/** Flags over settings. A block is checked when it is read, so that a bad one stops only what needs it. */
export function goalSettings(pi: ExtensionAPI, raw: PiSettings): Settings {
  return {
    get goal() {
      const model = pi.getFlag("goal-evaluator-model");
      const timeoutSec = numberFlag(pi, "goal-evaluator-timeout", "number");
      const evaluator = { ...(typeof model === "string" && { model }), ...(timeoutSec && { timeoutSec }) };
      return merged<GoalSettings>(checkedBlock("goal", goalBlock(raw)) ?? {}, { evaluator });
    },
    get ralplan() {
      return checkedBlock("ralplan", raw.ralplan);
    },
  };
}

/** The turns after which a headless run begins no further attempt. */
export function turnCap(pi: ExtensionAPI, ctx: ExtensionContext): number {
  return isHeadless(ctx) ? (numberFlag(pi, "goal-max-turns", "whole number") ?? HEADLESS_TURNS) : Infinity;
}

/** The text of the `workerPrompt` setting's file. */
export function workerTemplate(cwd: string, settings: GoalSettings | undefined): string | undefined {
  if (!settings?.workerPrompt) return undefined;
  try {
    const bytes = readFileSync(resolve(cwd, settings.workerPrompt.replace(/^~(?=\/)/, homedir)));
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).trim();
  } catch (error) {
    throw new GoalError("unavailable", `Bad setting goal.workerPrompt: ${messageOf(error)}.`);
  }
}

/** What is wrong with each block, safe to print. */
export function settingsFaults(raw: PiSettings): string[] {
  const blocks = { goal: goalBlock(raw), ralplan: raw.ralplan };
  const faults = (["goal", "ralplan"] as const).flatMap((block) => {
    try {
      checkedBlock(block, blocks[block]);
      return [];
    } catch (error) {
      return [stripControls(`pi-goalctl: ${messageOf(error)}`)];
    }
  });
  const ignored = "pi-goalctl: this project's goal.onStop is ignored. It counts only in your own settings.";
  return isDeepStrictEqual(blocks.goal, raw.goal) ? faults : [...faults, ignored];
}
