import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { bash, write } from "pi-goalctl/testing";
import { expect, test, vi } from "vitest";
import { goalctlIn } from "../support/goalctl.ts";
import { DONE, testPi } from "../support/kit.ts";

// Each test runs several goals to their end.
vi.setConfig({ testTimeout: 180_000 });

const making = (name) => [write(name, `${name} text\n`), "Made."];
const goalOf = (id, more) => ({ ...DONE, id, criteria: [{ text: "Made", check: `test -f ${id}` }], ...more });
const IN_WORKTREE = { mode: "worker", worktree: true };
const fates = ({ goals }) => Object.fromEntries(goals.map(({ goal, removed, losses }) => [goal.id, removed || losses]));

test("it says what it will remove, and takes merged work but no branch that is still needed", async () => {
  const worker = ["merged", "accepted", "open", "dropped"].flatMap(making);
  const kit = await testPi({ git: true, script: { worker } });
  const { ok, json, refused } = goalctlIn(kit);
  const merged = await kit.client.run(goalOf("merged", IN_WORKTREE));
  await kit.client.run(goalOf("accepted", IN_WORKTREE));
  const open = await kit.client.run(goalOf("open", IN_WORKTREE));
  await kit.client.run(goalOf("dropped", IN_WORKTREE));
  await kit.client.discard();
  await kit.client.create(goalOf("held", { start: false }));
  kit.git("merge", merged.workspace.branch);
  await ok("accept", "accepted");

  expect(await ok("prune", "--yes")).toContain("No goal is older than 30d");
  expect(await refused("prune", "--older-than", "old")).toContain("needs a duration");
  const refs = kit.git("for-each-ref");
  const plan = await ok("prune", "--older-than", "0");
  expect(plan).toMatch(/Keep held.*\n {2}a Pi has it open[\s\S]*Keep open[\s\S]*Nothing was removed/);
  expect(plan).toContain(`its worktree ${merged.workspace.path}`);
  expect(kit.git("for-each-ref")).toBe(refs);

  expect(fates(await json("prune", "--older-than", "0", "--yes"))).toEqual({
    held: [],
    dropped: true,
    open: [`branch ${open.workspace.branch} is not merged`, expect.stringContaining("in open")],
    accepted: true,
    merged: true,
  });
  expect(kit.git("branch", "--format=%(refname:short)").split("\n")).toEqual([open.workspace.branch, "main"]);
  expect([existsSync(merged.workspace.path), existsSync(open.workspace.path)]).toEqual([false, true]);

  await kit.client.close();
  expect(await ok("prune", "open", "held", "--yes", "--force")).toMatch(/LOST: branch[\s\S]*Removed 2 goals/);
  expect(kit.git("for-each-ref", "--format=%(refname)")).toBe("refs/heads/main");
  expect(readdirSync(join(kit.home, ".pi/goalctl/goals"))).toEqual([]);
});

test("it keeps a goal whose snapshots have the only copy of the user's work, until that is safe", async () => {
  const main = [
    [bash("echo theirs > notes; echo KEY=new > .env; touch overwrites"), "Made."],
    making("rolled"),
    making("plain"),
  ].flat();
  const kit = await testPi({ git: true, files: { notes: "old\n" }, script: { main } });
  const { ok, json } = goalctlIn(kit);
  kit.write("notes", "old\nmy idea\n");
  kit.write(".env", "KEY=mine\n");
  await kit.client.run(goalOf("overwrites"));
  await kit.client.run(goalOf("rolled"));
  kit.write("rolled", "my edit\n");
  const { previous } = await kit.client.rollback({ to: 0, force: true });
  await kit.client.run(goalOf("plain", { replace: true }));
  await kit.client.close();
  kit.git("add", "plain");
  kit.git("commit", "--message=Plain");
  rmSync(join(kit.cwd, "plain"));

  expect(fates(await json("prune", "--older-than", "0", "--yes"))).toEqual({
    plain: true,
    rolled: [expect.stringMatching(/lack work that it has in rolled$/)],
    overwrites: [expect.stringMatching(/lack work that it has in \.env, notes$/)],
  });
  await ok("rollback", "rolled", previous);
  expect([kit.read("rolled"), fates(await json("prune", "rolled", "--yes"))]).toEqual(["my edit\n", { rolled: true }]);
});
