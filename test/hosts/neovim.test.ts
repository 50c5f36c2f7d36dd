import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { approve, write } from "pi-goalctl/testing";
import { expect, test } from "vitest";
import { tidyBackground } from "../support/background.ts";
import { GIF, giveSight, imagesIn } from "../support/images.ts";
import { DONE, FINISH, has, root, runToEnd, testPi, withGoalctl, workspace } from "../support/kit.ts";

const isMissing = spawnSync("nvim", ["--version"]).status !== 0 && !process.env.REQUIRE_ALL;

/** Runs a fixture in Neovim, and resolves with what it printed. */
async function inNeovim(kit, name) {
  const script = `lua local ok, e = pcall(dofile, [[${root(`test/fixtures/${name}.lua`)}]]); io.stderr:write(e); os.exit(1)`;
  const nvim = ["nvim", "--headless", "-u", root("examples/init.lua"), "-c", script];
  const { stdout, stderr } = await runToEnd(kit, nvim, { env: { ...kit.env, PI_GOALCTL_CHECKOUT: root() } });
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}

test.skipIf(isMissing)("Neovim attaches, steers, and shows status, workers and unmet criteria", async () => {
  const worker = ["Not yet.", { text: "Nearly.", ...FINISH[0] }, FINISH[1]];
  const kit = await testPi({ args: ["--goal-socket"], files: { "a.txt": "1\n2\n" }, script: { worker } });
  const criteria = [{ text: "It exists", check: "test -f done || { echo a.txt:2: missing; exit 1; }" }];
  await kit.client.create({ ...DONE, criteria, mode: "worker", start: false, limits: { attempts: 1 } });
  expect(await inNeovim(kit, "neovim")).toMatchObject({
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

test.skipIf(isMissing)("Neovim lists, reopens, shows, rolls back, accepts and discards a goal's work", async () => {
  const worker = [...FINISH, write("more", "x\n"), "Added."];
  const kit = await testPi({ args: ["--goal-socket"], git: true, script: { worker } });
  await kit.client.run({ ...DONE, id: "mine", mode: "worker", worktree: true });
  expect(await inNeovim(kit, "neovim-work")).toEqual({
    list: "mine complete $0.00: Make the file",
    log: { filetype: "", lines: ["1 met $0.00: Finished.", "2 met $0.00: Added."] },
    diff: { filetype: "diff", lines: expect.arrayContaining(["+++ b/more", "+x"]) },
    rollback: expect.stringMatching(/^Files put back: 1. To undo this: :Goal rollback [\da-f]{12}$/),
    refused: expect.stringContaining("unverified"),
    accept: expect.stringMatching(/^Accepted as commit [\da-f]{12}\.$/),
    discard: "Goal discarded.",
  });
  expect([has(kit, "done"), has(kit, "more")]).toEqual([true, false]);
});

test.skipIf(isMissing)("Neovim adds a task to a backlog, and skips one", async () => {
  const kit = await testPi({ args: ["--goal-socket"], git: true });
  const tasks = ["first", "second"].map((id) => ({ id, title: id }));
  await kit.client.create({ ...DONE, mode: "backlog", backlog: { tasks }, start: false });
  expect(await inNeovim(kit, "neovim-tasks")).toEqual([expect.stringMatching(/^Added task-\w{6}\.$/)]);
  expect((await kit.client.get()).goal.stages.map(({ title, state }) => `${title} ${state}`)).toEqual([
    "first pending",
    "second skipped",
    "Write the manual pending",
  ]);
});

test.skipIf(isMissing)("Neovim starts a background Pi, shows its work live, and is asked again", async () => {
  const main = [{ text: "Early.", ...FINISH[0] }, { text: "Two\nlines\x1b[2J", ...FINISH[0] }, FINISH[1]];
  const space = await workspace({ files: { "notes.txt": "" }, script: { main, evaluator: approve } });
  space.write("shot.gif", Buffer.from(GIF.data, "base64"));
  giveSight(space);
  symlinkSync(withGoalctl(space)[1], join(space.home, "goalctl"));
  tidyBackground(space);
  const { refused, prompts, log } = await inNeovim(space, "neovim-live");
  expect(refused).toBe("notes.txt is not a PNG, JPEG, GIF or WebP image.");
  expect(imagesIn(space.model.requests[0])).toEqual(["image/gif"]);
  expect(prompts).toEqual(Array(3).fill("Allow this write? done"));
  expect(log.filter((line) => /Early|Two|lines|Finished/.test(line))).toEqual([
    "[1 main] Early.",
    expect.stringMatching(/^\[\d main\] Two$/),
    "lines",
    expect.stringMatching(/^\[\d main\] Finished\.$/),
  ]);
  expect(log).toContainEqual(expect.stringMatching(/main\] write.*done/));
});
