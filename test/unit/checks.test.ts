import { existsSync, readdirSync, readFileSync, statSync, truncateSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { projectChecks, projectTestCommand } from "../../src/workspace/checks/project-checks.ts";
import { PROJECTS } from "../support/projects.ts";
import { folderWith, runAsCheck, runAsChecks } from "../support/shell.ts";

test("an error on the first line of a long output is in the evidence and in a private log", async () => {
  const cwd = folderWith();
  const finding = await runAsCheck(cwd, "echo 'error: no such type'; seq 3000; exit 2", { logFolder: `${cwd}/logs` });
  expect(finding).toMatchObject({ state: "unmet", exitCode: 2, durationMs: expect.any(Number) });
  expect(finding.evidence).toMatch(/^Exit 2\.\nerror: no such type\n.*\n3000$/s);
  expect(finding.evidence.length).toBeLessThanOrEqual(2000);
  expect(finding).not.toHaveProperty("tests");
  expect(readFileSync(finding.log, "utf8").split("\n")).toHaveLength(3002);
  expect(statSync(finding.log).mode & 0o777).toBe(0o600);
});

test.each(["yes", "cat /dev/zero"])("of a flood from %s, both ends and the counts are kept", async (flood) => {
  const cwd = folderWith();
  const command = `echo first; ${flood} | head -c 30000000; printf '\\n1..1\\nok 1 last'`;
  const { evidence, log, tests } = await runAsCheck(cwd, command, { logFolder: cwd });
  const text = readFileSync(log, "utf8");
  expect(evidence).toMatch(/^Exit 0\. It wrote 30000021 bytes\.\nfirst\n.*last$/s);
  expect([text.slice(0, 5), text.slice(-4), text.includes("bytes cut")]).toEqual(["first", "last", true]);
  expect(statSync(log).size).toBeLessThanOrEqual(10_000_000);
  expect(tests.passed).toBe(1);
});

test("the same output is stored once, and the oldest logs make room", async () => {
  const [older, newer] = ["0".repeat(16), "1".repeat(16)].map((name) => `${name}.log`);
  const logFolder = folderWith({ [older]: "", [newer]: "", "other.txt": "" });
  for (const name of [older, newer]) truncateSync(join(logFolder, name), 150_000_000);
  utimesSync(join(logFolder, older), 1, 1);
  const [first, second] = await runAsChecks(logFolder, ["echo same", "echo same"], { logFolder });
  expect(first.log).toBe(second.log);
  expect(readdirSync(logFolder).sort()).toEqual([newer, first.log.split("/").at(-1), "other.txt"].sort());
});

test("a log that cannot be written costs only the log", async () => {
  const cwd = folderWith({ taken: "" });
  const finding = await runAsCheck(cwd, "echo fine", { logFolder: join(cwd, "taken") });
  expect([finding.state, finding.evidence, finding.log]).toEqual(["met", "Exit 0.\nfine", undefined]);
});

test("the deadline ends the running check, and no later one starts", async () => {
  const cwd = folderWith();
  const findings = await runAsChecks(cwd, ["sleep 600", "touch started"], { endBy: Date.now() + 500 });
  expect(findings).toMatchObject([
    { state: "unmet", exitCode: null, evidence: "The goal's deadline ended it." },
    { state: "unmet", evidence: expect.stringContaining("deadline") },
  ]);
  expect(existsSync(join(cwd, "started"))).toBe(false);
});

test.each([
  ["npm run test", PROJECTS.jest.files],
  ["pnpm run test", { ...PROJECTS.jest.files, "pnpm-lock.yaml": "" }],
  ["make test", { "package.json": '{"scripts": {"build": "tsc"}}', Makefile: "test: all\n" }],
  ["go test ./...", { ...PROJECTS.go.files, Makefile: "build:\ntest := 1\n" }],
  ["cargo test", PROJECTS.cargo.files],
  [".venv/bin/python -m pytest", { "setup.cfg": "[tool:pytest]", ".venv/bin/python": "" }],
  [undefined, { "package.json": '{"scripts": {"test": "echo \\"Error: no test specified\\" && exit 1"}}' }],
])("the project's test command is %s", (command, files) => {
  expect(projectTestCommand(folderWith(files))).toBe(command);
});

test("the steps found for a Go project are commands that pass on it", async () => {
  const cwd = folderWith({ ...PROJECTS.go.files, ...PROJECTS.go.fix });
  const commands = projectChecks(cwd).map(({ check }) => check);
  expect((await runAsChecks(cwd, commands)).map(({ state }) => state)).toEqual(["met", "met", "met"]);
});
