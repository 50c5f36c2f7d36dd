// Kills Pi while tasks land. Whatever the moment, no task may be lost, and none may land twice.
import assert from "node:assert/strict";
import { watch } from "node:fs";
import { chmod } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type InstalledPi, type Responder, report, startTestPi, write } from "../src/testing/index.ts";

const TASKS = 24;
/** Counted from the commit hook, these reach from before the commit exists to after the branch has followed. */
const DELAYS_MS = [0, 10, 25, 45, 70, 100, 130, 160, 200, 250, 320, 400];

const worker: Responder = ({ text, fresh }) =>
  fresh.includes("wrote") ? report("complete") : write(/<story>\n(\w+)/.exec(text)?.[1] ?? "", "done\n");

export async function killsInLandings(pi: InstalledPi): Promise<string> {
  const ids = Array.from({ length: TASKS }, (_, index) => `T${index}`);
  const userStories = ids.map((id) => ({ id, title: "Write it", passes: false }));
  const prd = JSON.stringify({ branchName: "work", userStories }, null, 2);
  await using kit = await startTestPi({ pi, git: true, files: { "prd.json": prd }, script: { worker } });
  kit.model.isRecording = false;
  kit.write("mine", "uncommitted");
  kit.write(".git/signs/first", "");
  kit.write(".git/hooks/pre-commit", `#!/bin/sh\necho > ${kit.cwd}/.git/signs/$$\n`);
  await chmod(join(kit.cwd, ".git/hooks/pre-commit"), 0o755);
  await kit.client.create({
    objective: "Every story",
    mode: "backlog",
    evaluator: false,
    backlog: { maxParallel: 2 },
    start: false,
  });

  const landed = (): string[] => kit.git("log", "--format=%s", "main..work").match(/^\w+/gm) ?? [];
  let [kills, unfollowed] = [0, 0];
  while (landed().length < TASKS - 2) {
    const watcher = watch(join(kit.cwd, ".git/signs"));
    const committing = new Promise((resolve) => watcher.once("change", resolve));
    await kit.client.resume();
    const stopped = kit.client.wait().then(
      ({ goal }) => goal?.reason?.message,
      () => undefined,
    );
    assert.equal(await Promise.race([committing.then(() => undefined), stopped]), undefined);
    watcher.close();
    await sleep(DELAYS_MS[kills++ % DELAYS_MS.length]);
    await kit.kill();
    const { goal } = await (await kit.restart()).get();
    const complete = goal?.stages?.filter(({ state }) => state === "complete").map(({ id }) => id) ?? [];
    assert.deepEqual(
      landed().filter((id) => !complete.includes(id)),
      [],
    );
    if (complete.length > landed().length) unfollowed++;
  }
  await kit.client.resume();
  assert.equal((await kit.client.wait()).goal?.status, "complete");
  assert.deepEqual(landed().sort(), ids.toSorted());
  assert.deepEqual(
    [kit.read("prd.json"), ids.map(kit.read)],
    [prd.replaceAll("false", "true"), ids.map(() => "done\n")],
  );
  assert.deepEqual([kit.git("status", "--short"), kit.git("worktree", "list").split("\n").length], ["?? mine", 1]);
  return `${kills} kills, ${unfollowed} between the journal and the branch; each of ${TASKS} tasks landed once`;
}
