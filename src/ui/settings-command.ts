import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { applyEdits, modify } from "jsonc-parser";
import { RETRY_DELAYS_SEC } from "../goal/faults.ts";
import { newSpec } from "../goal/spec.ts";
import { rewriteFile } from "../os/atomic-write.ts";
import { agentDir, merged } from "../pi/api.ts";
import { checkedBlock } from "../pi/settings.ts";
import type { CommandContext } from "./context.ts";

function flattened(value: unknown, path = ""): string[] {
  if (value?.constructor !== Object) return [`${path} = ${JSON.stringify(value)}`];
  return Object.entries(value).flatMap(([key, inner]) => flattened(inner, path ? `${path}.${key}` : key));
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function save(file: string, path: string[], value: unknown): void {
  mkdirSync(agentDir(), { recursive: true });
  if (!existsSync(file)) writeFileSync(file, "{}\n");
  const text = readFileSync(file, "utf8").replace(/^\ufeff/, "");
  // A file that does not parse is the user's to mend.
  JSON.parse(text);
  const edits = modify(text, ["goal", ...path], value, { formattingOptions: { insertSpaces: true, tabSize: 2 } });
  rewriteFile(file, applyEdits(text, edits));
}

/** With no text, shows the settings in force. With `name value`, saves one in the user's own. */
export function settingsCommand({ settings: raw, engine }: CommandContext, text: string): string {
  const file = join(agentDir(), "settings.json");
  const [, name, value] = /^(\S+)\s*(.*)/s.exec(text) ?? [];
  if (name && value) {
    const path = name.split(".");
    const changed = merged(
      raw.goal,
      path.reduceRight((inner, key) => ({ [key]: inner }), parsed(value)),
    );
    checkedBlock("goal", changed);
    save(file, path, parsed(value));
    raw.goal = changed;
    return `Saved goal.${name} in ${file}.`;
  }
  const settings = engine.ports.settings();
  const { limits, evaluator, worker } = newSpec({ objective: "" }, settings);
  const defaults = { retryDelaysSec: RETRY_DELAYS_SEC, inlineStart: true, toolVisibility: "always", socket: false };
  const lines = flattened({ ...defaults, ...settings.goal, limits, evaluator, worker });
  return [...lines, `Change one with /goal settings <name> <value>, or under "goal" in ${file}.`].join("\n");
}
