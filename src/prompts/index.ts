import { readFileSync } from "node:fs";
import { packagePath } from "../protocol/package.ts";
import type { Criterion } from "../protocol/types.ts";
import { oneLine } from "../text/strings.ts";

/** Text for a model, and the one line that stands for it on a person's screen. */
export interface Message {
  text: string;
  summary: string;
}

const SUMMARY_CHARS = 300;

let templates: Map<string, string> | undefined;

/** The section `name` of one of this folder's Markdown files, with its {{placeholders}} filled. */
export function prompt(name: string, values: Record<string, string | number> = {}): string {
  templates ??= new Map(
    ["work", "limits", "judge", "stages"]
      .flatMap((file) => readFileSync(packagePath("src/prompts", `${file}.md`), "utf8").split(/^## /m))
      .map((section) => [section.slice(0, section.indexOf("\n")).trim(), section.slice(section.indexOf("\n")).trim()]),
  );
  const template = templates.get(name);
  if (template === undefined) throw new Error(`There is no prompt named ${name}.`);
  return fill(template, values);
}

/** Fills in one pass, so that a value is never read as a template. An empty value takes its paragraph with it. */
export function fill(template: string, values: Record<string, string | number>): string {
  return template.replace(/(\n\n)?\{\{(\w+)\}\}/g, (whole, gap = "", key: string) =>
    !Object.hasOwn(values, key) ? whole : values[key] === "" ? "" : `${gap}${values[key]}`,
  );
}

/** `text`, unchanged, inside a tag that it cannot close. */
export function fenced(name: string, text: string): string {
  const taken = new Set(text.match(/<\/[\w-]+/g)?.map((tag) => tag.slice(2).toLowerCase()));
  let tag = name;
  for (let number = 1; taken.has(tag); number++) tag = `${name}-${number}`;
  return `<${tag}>\n${text}\n</${tag}>`;
}

export function paragraphs(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

/** The messages as one, or undefined if there are none. */
export function joined(...parts: (Message | false | undefined)[]): Message | undefined {
  const messages = parts.filter((part) => !!part);
  if (messages.length === 0) return undefined;
  const summaries = messages.map(({ summary }) => oneLine(summary, SUMMARY_CHARS)).filter(Boolean);
  return { text: paragraphs(...messages.map(({ text }) => text)), summary: summaries.join(" · ") };
}

export function goOn(): Message {
  return { text: prompt("continue"), summary: "continue" };
}

/** The values for {{objective}} and {{criteria}}. */
export function taskValues(task: { objective: string; criteria: Criterion[] }): {
  objective: string;
  criteria: string;
} {
  const lines = task.criteria.map(
    ({ id, text, check, hidden }) => `${id}: ${text}${check && !hidden ? `\n  check: ${check}` : ""}`,
  );
  return {
    objective: fenced("objective", task.objective),
    criteria: lines.length > 0 ? fenced("criteria", lines.join("\n")) : "",
  };
}
