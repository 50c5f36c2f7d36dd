// The options that `/goal` and `goalctl` share. options.ts says what they do to a goal's spec.

export interface OptionRow {
  /** Without its dashes. */
  name: string;
  /** What its value is called. A switch has none. */
  value?: string;
  repeats?: boolean;
  help: string;
}

export const LIMIT_OPTIONS: OptionRow[] = [
  { name: "tokens", value: "count", help: "token limit, such as 100k, or none" },
  { name: "cost", value: "dollars", help: "cost limit, or none (default 25)" },
  { name: "for", value: "time", help: "deadline, such as 2h, 7am or 2027-01-03T18:00" },
  { name: "no-deadline", help: "remove the deadline" },
  { name: "attempts", value: "count", help: "the most attempts, or none (default 50)" },
  { name: "tool-timeout", value: "duration", help: "the longest that one tool call may run, or none (default 1h)" },
];

export const CRITERION_OPTIONS: OptionRow[] = [
  { name: "check", value: "command", repeats: true, help: "a shell command that must exit 0, or auto for the tests" },
  { name: "hidden-check", value: "command", repeats: true, help: "a check whose command and output no model is shown" },
  { name: "criterion", value: "text", repeats: true, help: "something for the evaluator to judge" },
];

/** All that can be changed while a goal exists. */
export const SPEC_OPTIONS: OptionRow[] = [
  ...CRITERION_OPTIONS,
  ...LIMIT_OPTIONS,
  { name: "file", value: "path", help: "read the goal from a JSON file; other options win over it" },
  { name: "protect", value: "glob", repeats: true, help: "files that the work must leave as they are" },
  { name: "allow-test-changes", help: "the checks may pass because tests changed" },
  { name: "no-test-changes", help: "the checks must pass with the tests as they were" },
  { name: "commit-message", value: "template", help: "for the goal's commits; {{title}} and {{id}} are filled in" },
  { name: "on-stop", value: "command", help: "a shell command to run when the goal stops by itself" },
];

/** What is fixed when a goal starts. */
export const MODE_OPTIONS: OptionRow[] = [
  { name: "worker", help: "work in background workers" },
  { name: "backlog", value: "path", help: "work through the tasks of a file, such as prd.json or tasks.md" },
  { name: "jobs", value: "count", help: "the most tasks that are worked at once, up to 16 (default 1)" },
  { name: "worktree", help: "work in a git worktree of the goal's own" },
  { name: "base", value: "revision", help: "start a worktree from this revision, or from this goal's result" },
  { name: "copy", value: "pattern", repeats: true, help: "ignored files to copy into a worktree" },
  { name: "setup", value: "command", help: "a shell command that prepares a worktree" },
];

export const START_OPTIONS: OptionRow[] = [...SPEC_OPTIONS, ...MODE_OPTIONS];
