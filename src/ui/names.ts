// The commands, options and tools that the extension offers.

export const COMMANDS = {
  goal: "Set, show or steer a goal that is worked on until it is verified",
  "goal-driven": "Draft a goal for background workers in a wizard; `stop` stops them",
  "goal-driven:brainstorm": "Shape the draft in chat",
  "goal-driven:work": "Run the draft with background workers",
  ralplan: "Plan, review, build and verify an idea",
  "ralplan:status": "Show the pipeline's stages",
  "ralplan:cancel": "Cancel the pipeline",
  "ralplan:skip": "Skip the active stage",
  "ralplan:artifacts": "List the plan's documents",
  brainstorm: "Answer a few questions, then plan and build an idea",
};

export const SUBCOMMANDS = ["status", "start", "edit", "pause", "resume", "complete", "clear", "log", "settings"];
export const OPTIONS = [
  "--check",
  "--criterion",
  "--protect",
  "--tokens",
  "--cost",
  "--for",
  "--no-deadline",
  "--worker",
  "--worktree",
];
export const TOOL_NAMES = ["get_goal", "create_goal", "update_goal"];
