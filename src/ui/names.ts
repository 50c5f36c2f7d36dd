// The commands, options and tools that the extension offers.
import type { OptionRow } from "../text/option-table.ts";

export const COMMANDS = {
  goal: "Set, show or steer a goal that is worked on until it is verified",
  "goal-driven": "Draft a goal for background workers in a wizard; `stop` stops them",
  "goal-driven:brainstorm": "Shape the draft in chat",
  "goal-driven:work": "Run the draft with background workers",
  ralplan: "Plan, review, build and verify an idea",
  "ralplan:status": "Show the pipeline's stages",
  "ralplan:cancel": "Cancel the pipeline",
  "ralplan:skip": "Skip the active stage, or the task that you name",
  "ralplan:artifacts": "Show the plan, and list its documents",
  brainstorm: "Answer a few questions, then plan and build an idea",
};

export const SUBCOMMANDS = [
  "status",
  "start",
  "steer",
  "edit",
  "pause",
  "resume",
  "complete",
  "clear",
  "log",
  "diff",
  "rollback",
  "reopen",
  "accept",
  "discard",
  "list",
  "settings",
  "help",
] as const;
export type Subcommand = (typeof SUBCOMMANDS)[number];

/** The options that only one command has. */
export const OWN_OPTIONS = {
  edit: [{ name: "remove", value: "id", repeats: true, help: "drop this criterion" }],
  resume: [{ name: "allow-signal", help: "let the last verdict's integrity signal pass" }],
  rollback: [{ name: "force", help: "also overwrite files that you changed since the goal stopped" }],
  accept: [{ name: "unverified", help: "accept a goal that is not complete" }],
  ralplan: [
    { name: "deliberate", help: "add a pre-mortem and a fuller test plan" },
    { name: "approve-plan", help: "wait for you once the plan is agreed" },
    { name: "no-approve-plan", help: "carry the plan out at once" },
  ],
} satisfies Record<string, OptionRow[]>;

export const TOOL_NAMES = ["get_goal", "create_goal", "update_goal"];
