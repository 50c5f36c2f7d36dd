import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { DONE, FINISH, root, runToEnd, testPi } from "../support/kit.ts";

const isMissing = spawnSync("nvim", ["--version"]).status !== 0 && !process.env.REQUIRE_ALL;

test.skipIf(isMissing)("Neovim attaches, steers, and shows status, workers and unmet criteria", async () => {
  const worker = ["Not yet.", { text: "Nearly.", ...FINISH[0] }, FINISH[1]];
  const kit = await testPi({ args: ["--goal-socket"], files: { "a.txt": "1\n2\n" }, script: { worker } });
  const criteria = [{ text: "It exists", check: "test -f done || { echo a.txt:2: missing; exit 1; }" }];
  await kit.client.create({ ...DONE, criteria, mode: "worker", start: false, limits: { attempts: 1 } });
  const nvim = [
    "nvim",
    "--headless",
    "-u",
    root("examples/init.lua"),
    "-c",
    `lua local ok, e = pcall(dofile, [[${root("test/fixtures/neovim.lua")}]]); io.stderr:write(e); os.exit(1)`,
  ];
  const { stdout, stderr } = await runToEnd(kit, nvim, { env: { ...kit.env, PI_GOALCTL_CHECKOUT: root() } });
  expect(stderr).toBe("");
  expect(JSON.parse(stdout)).toMatchObject({
    blocked: expect.stringContaining("goal: blocked 0/1 $0.00"),
    complete: expect.stringContaining("goal: complete 1/1"),
    quickfix: { file: expect.stringMatching(/a\.txt$/), line: 2, text: "c1 It exists: Exit 1. a.txt:2: missing" },
    left: 0,
    said: expect.arrayContaining([
      expect.stringContaining("Usage"),
      "worker completed: Not yet.",
      "worker completed: Finished.",
    ]),
    completions: ["start", "status", "steer"],
  });
  expect(kit.model.requests[1].text).toContain('Call it "done" | 目标');
});
