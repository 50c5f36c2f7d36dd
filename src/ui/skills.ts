// `/skill:name` at the start of an objective or a message. Pi expands it only at the start of a prompt.
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import type { ExtensionAPI } from "../pi/api.ts";
import { UsageError } from "../text/option-values.ts";

/** `text`, followed by the skill that it names. The person's words come first, since lists and titles show the start. */
export function withSkill(pi: ExtensionAPI, text: string): string {
  const name = /^\/(\S+)/.exec(text)?.[1];
  if (!name) return text;
  const found = pi.getCommands().find((command) => command.name === name);
  if (found?.source === "prompt")
    throw new UsageError(`/${name} is a prompt template, which a goal cannot fill in. Paste its text.`);
  if (!name.startsWith("skill:")) return text;
  if (!found) throw new UsageError(`Pi has loaded no /${name}.`);
  const { path } = found.sourceInfo;
  const body = readFileSync(path, "utf8")
    .replace(/^\ufeff?---\r?\n[\s\S]*?\n---/, "")
    .trim();
  const attributes = `name=${JSON.stringify(name.slice("skill:".length))} location=${JSON.stringify(path)}`;
  return `${text}\n\n<skill ${attributes}>\nIts paths are relative to ${dirname(path)}.\n\n${body}\n</skill>`;
}
