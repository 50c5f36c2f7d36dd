import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { findIssue } from "../../src/protocol/validate.ts";
import { givenSpec } from "../../src/text/given-spec.ts";
import { terminalNotification } from "../../src/text/notification.ts";
import { limitsFrom, specFrom } from "../../src/text/options.ts";
import { projectChecks } from "../../src/workspace/checks/project-checks.ts";

function folderWith(files) {
  const folder = mkdtempSync(join(tmpdir(), "options-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [path, text] of Object.entries({ ".git": "", ...files })) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

test("the options give a spec that the contract accepts, and a hidden check's text gives nothing away", () => {
  const options = {
    check: ["auto"],
    hiddenCheck: ["sh secret.sh"],
    testChanges: false,
    onStop: "say done",
    commitMessage: "fix: {{title}}",
    setup: "npm ci",
    copy: ["data/"],
    base: "main",
    attempts: "5",
    toolTimeout: "10m",
  };
  const spec = specFrom("Fix it", options, () => "make test");
  expect(spec).toEqual({
    objective: "Fix it",
    criteria: [
      { text: "`make test` passes", check: "make test" },
      { text: "A hidden check passes", check: "sh secret.sh", hidden: true },
    ],
    allowTestChanges: false,
    onStop: "say done",
    commitMessage: "fix: {{title}}",
    mode: "worker",
    worktree: { base: "main", copy: ["data/"], setup: "npm ci" },
    limits: { attempts: 5, toolSec: 600 },
  });
  expect(findIssue("GoalFile", spec)).toBeUndefined();
});

test.each([
  [{ check: ["auto"] }, "found no test command"],
  [{ allowTestChanges: true, testChanges: false }, "not both"],
  [{ attempts: "0" }, "--attempts needs"],
  [{ attempts: "2.5" }, "--attempts needs"],
  [{ toolTimeout: "10" }, "--tool-timeout needs"],
  ...["7", "13pm", "0am", "24:00", "7:60"].map((time) => [{ for: time }, "--for needs"]),
])("%j is refused", (options, message) => expect(() => specFrom("x", options)).toThrow(message));

test.each([
  ["7am", "2027-03-28T05:00"],
  ["07:00", "2027-03-28T05:00"],
  ["11:30 PM", "2027-03-27T22:30"],
  ["12am", "2027-03-27T23:00"],
  ["12pm", "2027-03-28T10:00"],
  ["22:00", "2027-03-28T20:00"],
])("--for %s is the next such local time, on the night that the clocks change", (time, utc) => {
  vi.stubEnv("TZ", "Europe/Berlin");
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(limitsFrom({ for: time }, Date.parse("2027-03-27T22:00+01:00")).limits.deadline).toBe(`${utc}:00.000Z`);
});

test("options add to a goal file's lists, and win over the rest", () => {
  const file = {
    objective: "From the file",
    criteria: ["Neat"],
    mode: "pipeline",
    limits: { costUsd: 1, turns: 9 },
    worktree: { setup: "make", copy: ["a"] },
  };
  const place = { cwd: folderWith({ "goal.json": JSON.stringify(file) }), findTestCommand: () => undefined };
  expect(givenSpec("", { file: "goal.json", criterion: ["Fast"], cost: "2", copy: ["b"] }, place)).toEqual({
    ...file,
    criteria: ["Neat", "Fast"],
    limits: { costUsd: 2, turns: 9 },
    worktree: { setup: "make", copy: ["a", "b"] },
  });
  expect(givenSpec("", { file: "goal.json", worktree: true }, place)).toEqual(file);
  expect(() => givenSpec("", { file: "missing.json" }, place)).toThrow("missing.json");
});

const manifest = (more = {}) => JSON.stringify({ scripts: { test: "vitest run" }, ...more });

test.each([
  ["yarn run test", { "app/package.json": manifest({ packageManager: "yarn@4.1.0" }) }],
  ["pnpm run test", { "app/package.json": manifest(), "pnpm-lock.yaml": "" }],
  ["bun run test", { "app/package.json": manifest(), "app/bun.lockb": "" }],
  ["make test", { "app/package.json": '{"scripts": {"build": "tsc"}}', "app/GNUmakefile": "test:\n" }],
  ["venv/bin/python -m pytest", { "app/venv/bin/python": "", "app/venv/bin/pytest": "" }],
  [undefined, { "app/package.json": "null", "app/Makefile": "test ::= 1\n" }],
])("the project's test step is %s", (command, files) => {
  expect(projectChecks(join(folderWith(files), "app")).find(({ id }) => id === "test")?.check).toBe(command);
});

test.each([
  [{ TERM: "xterm-ghostty" }, "\x1b]777;notify;Done;a, b\x1b\\\x07"],
  [{ LC_TERMINAL: "iTerm2" }, "\x1b]9;Done: a, b\x1b\\\x07"],
  [{ TERM: "xterm-kitty" }, "\x1b]99;i=goal:d=0;Done\x1b\\\x1b]99;i=goal:p=body;a; b\x1b\\\x07"],
  [{ TMUX: "1" }, "\x1bPtmux;\x1b\x1b]777;notify;Done;a, b\x1b\x1b\\\x1b\\\x07"],
  [{ TERM: "linux" }, "\x07"],
  [{ TERM: "dumb" }, ""],
])("a notification for %j", (env, sequence) => expect(terminalNotification("Done", "a;\nb", env)).toBe(sequence));

test("no text can end a notification early or add a field to it", () => {
  const text = fc.string({ unit: fc.constantFrom(..."\x1b\x07\x9c\x18\n\\];4a目"), maxLength: 30 });
  const holds = (title, body) =>
    /^\p{Cc}\]777;notify;[^\p{Cc};]*;[^\p{Cc};]*\p{Cc}\\\p{Cc}$/u.test(terminalNotification(title, body, {}));
  fc.assert(fc.property(text, text, holds), { seed: 1 });
});
