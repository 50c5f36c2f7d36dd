import { oneLine } from "../text/strings.ts";

const LINE_CHARS = 200;
/** The arguments that say most about a call, the best first. */
const MAIN_ARGUMENTS = ["command", "pattern", "path", "query", "url", "task", "status"];

/** A tool call on one line: the shell command, or the tool's name and its main argument. */
export function describeCall(name: string, args: Record<string, unknown> | undefined): string {
  const values = [...MAIN_ARGUMENTS.map((key) => args?.[key]), ...Object.values(args ?? {})];
  const main = values.find((value): value is string => typeof value === "string" && value.trim() !== "");
  return oneLine(name === "bash" && main ? main : `${name} ${main ?? ""}`, LINE_CHARS);
}
