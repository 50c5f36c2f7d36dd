import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { DONE, FINISH, isAlive, PIS, pidIn, refusal, testPi } from "../support/kit.ts";

const PRD = JSON.stringify({ branchName: "work", userStories: [{ id: "A", title: "First" }] });
const branches = (kit) => kit.git("branch", "--format=%(HEAD)%(refname:short)");

function hook(kit, name, text) {
  kit.write(`.git/hooks/${name}`, `#!/bin/sh\n${text}\n`);
  chmodSync(join(kit.cwd, ".git/hooks", name), 0o755);
}

describe.each(PIS)("Pi $version", (pi) => {
  test.each([
    { mode: "worker", worktree: true },
    { mode: "backlog", worktree: false },
  ])(
    "a git command that hangs while a $mode goal is prepared holds up no read, and a pause ends it",
    async (options) => {
      const kit = await testPi({ pi, git: true, files: { "prd.json": PRD }, script: { worker: FINISH } });
      const { client } = kit;
      const pidFile = join(kit.cwd, ".git/pid");
      const hangOnce = `test -f ${pidFile} || { echo $$ > ${pidFile}; sleep 600; }`;
      hook(kit, "post-checkout", hangOnce);
      if (options.worktree) {
        // No hook runs while a worktree is made, but a filter does.
        kit.write(".git/info/attributes", "* filter=slow\n");
        kit.git("config", "filter.slow.clean", `${hangOnce}; cat`);
      }
      const creating = client.create({ ...DONE, ...options });
      const pid = await pidIn(kit, ".git/pid");
      expect(await client.get()).toEqual({ goal: null, seq: 0 });
      expect(await client.wait({ timeoutMs: 1 })).toMatchObject({ timedOut: true });

      const { goal } = await client.pause();
      expect([goal.status, (await creating).goal.id, isAlive(pid)]).toEqual(["paused", goal.id, false]);
      expect([branches(kit), existsSync(`${kit.cwd}-worktrees/goal-${goal.id.slice(0, 8)}`)]).toEqual(["*main", false]);
      await client.resume();
      expect((await client.wait()).goal.status).toBe("complete");
    },
  );
});

test("a backlog that is refused after its branch was checked out leaves the checkout as it was", async () => {
  const kit = await testPi({ git: true, files: { "prd.json": PRD } });
  kit.git("branch", "work");
  kit.write("test/a", "");
  kit.git("add", "test");
  kit.git("commit", "--message=Tests");
  const spec = { ...DONE, mode: "backlog", protect: ["test"] };
  expect((await refusal(kit.client.create(spec))).message).toContain("matches no file");
  expect([branches(kit), kit.git("status", "--porcelain")]).toEqual(["*main\n work", ""]);

  kit.git("branch", "--delete", "work");
  hook(kit, "post-checkout", "echo hook says no; exit 1");
  expect((await refusal(kit.client.create(spec))).message).toContain("hook says no");
  expect([branches(kit), await kit.client.get()]).toEqual(["*main", { goal: null, seq: 0 }]);
});
