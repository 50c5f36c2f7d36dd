import { oneLine, truncate } from "../text/strings.ts";

const VALUE_CHARS = 10_000;
const ARGUMENTS_CHARS = 50_000;

const LINE_CHARS = 200;
/** The arguments that say most about a call, the best first. */
const MAIN_ARGUMENTS = ["command", "pattern", "path", "query", "url", "task", "status"];

/** A tool call on one line: the shell command, or the tool's name and its main argument. */
export function describeCall(name: string, args: Record<string, unknown> | undefined): string {
  const values = [...MAIN_ARGUMENTS.map((key) => args?.[key]), ...Object.values(args ?? {})];
  const main = values.find((value): value is string => typeof value === "string" && value.trim() !== "");
  return oneLine(name === "bash" && main ? main : `${name} ${main ?? ""}`, LINE_CHARS);
}

/** A call's arguments with their long strings cut. Of a call that is still too large, only the plain values are left. */
export function cutArguments(args: unknown): Record<string, unknown> {
  if (typeof args !== "object" || args === null || Array.isArray(args)) return {};
  const text = JSON.stringify(args, (_, value) => (typeof value === "string" ? truncate(value, VALUE_CHARS) : value));
  const cut: Record<string, unknown> = JSON.parse(text);
  if (text.length <= ARGUMENTS_CHARS) return cut;
  const plain = Object.entries(cut).filter(([, value]) => typeof value !== "object");
  return Object.fromEntries(plain.slice(0, ARGUMENTS_CHARS / VALUE_CHARS));
}
