import { START_OPTIONS } from "../text/option-table.ts";
import type { Subcommand } from "./names.ts";

export const USAGE = 'Usage: /goal <objective> [--check "CMD"] [--cost 5] [--for 2h]. /goal help lists the rest.';

const HELP: Record<Subcommand, [takes: string, does: string]> = {
  start: ["<objective> [options]", "start a goal; the word start can be left out"],
  status: ["", "show it, with the evidence"],
  steer: ["<message>", "tell whoever works on it"],
  edit: ["[objective] [options]", "change it; alone, in an editor; --remove <id>"],
  pause: ["", "stop work for now"],
  resume: ["[message] [limits]", "go on; --allow-signal lets a signal pass"],
  log: ["", "its attempts, with times and costs"],
  diff: ["[attempt] [paths]", "what it changed, or one attempt did"],
  rollback: ["<attempt> [--force]", "put the files back; 0 is the start"],
  reopen: ["<message> [options]", "have a complete goal do more"],
  accept: ["[--unverified]", "bring a worktree's result here"],
  discard: ["", "remove it and its worktree"],
  complete: ["", "mark it complete, unverified"],
  clear: ["", "drop it, and leave all files"],
  list: ["", "this project's goals"],
  settings: ["[name value]", "show the settings, or save one"],
  help: ["", "this list"],
};

export function helpText(): string {
  return [
    ...Object.entries(HELP).map(([name, [takes, does]]) => `${`/goal ${name} ${takes}`.padEnd(34)}${does}`),
    "",
    ...START_OPTIONS.map(({ name, value, help }) => `${`--${name}${value ? ` <${value}>` : ""}`.padEnd(28)}${help}`),
  ].join("\n");
}
