// The groups of options that several commands take.
import { type Command, InvalidArgumentError } from "commander";
import type { OptionRow } from "../../text/option-table.ts";

const split = process.argv.indexOf("--");
export const ownArgs = split < 0 ? process.argv : process.argv.slice(0, split);
export const afterDashes = split < 0 ? [] : process.argv.slice(split + 1);

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

export function withOptions(command: Command, rows: OptionRow[]): Command {
  for (const { name, value, repeats, help } of rows) {
    const flags = value ? `--${name} <${value}>` : `--${name}`;
    if (repeats) command.option(flags, `${help}; repeatable`, collect);
    else command.option(flags, help);
  }
  return command;
}

export const PI_OPTIONS: OptionRow[] = [
  { name: "model", value: "provider/id", help: "Pi's model" },
  { name: "pi", value: "path", help: "the Pi program (default: pi on the PATH)" },
];

/** For the commands that start work and follow it. */
export const FOLLOW_OPTIONS: OptionRow[] = [
  { name: "detach", help: "leave it running, with a socket to attach to" },
  { name: "report", value: "file", help: "write a report when the goal stops: .json, .md or .html" },
];
