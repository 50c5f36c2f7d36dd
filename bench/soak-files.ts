// Kills Pi while it writes the user's files. Whatever the moment, no file may be lost, and a second try must finish.
import assert from "node:assert/strict";
import { watch } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { bash, type InstalledPi, startTestPi, type TestPi } from "../src/testing/index.ts";

const ROUNDS = 10;
const NAMES = Array.from({ length: 1500 }, (_, index) => `src/${index}`);
const files = Object.fromEntries(NAMES.map((name) => [name, "old\n"]));
const rewrite = bash("for file in src/*; do echo new > $file; done");
const GOAL = { objective: "Rewrite", criteria: [{ text: "New", check: "grep new src/0" }], evaluator: false as const };

function versionsIn(kit: TestPi): string[] {
  assert.equal(kit.read("mine"), "uncommitted");
  return [...new Set(NAMES.map((name) => kit.read(name).trim()))].sort();
}

/** Kills Pi `delayMs` after `request` has begun to write. Resolves with whether that left the files half written. */
async function killWhileWriting(kit: TestPi, request: () => Promise<unknown>, delayMs: number): Promise<boolean> {
  const watcher = watch(join(kit.cwd, "src"));
  const began = new Promise((resolve) => watcher.once("change", resolve));
  const answer = request().catch(() => {});
  await began;
  watcher.close();
  await sleep(delayMs);
  await kit.kill();
  await answer;
  const versions = versionsIn(kit);
  assert.ok(versions.every((version) => version === "old" || version === "new"));
  await kit.restart();
  return versions.length > 1;
}

export async function killsInRollbacks(pi: InstalledPi): Promise<string> {
  await using kit = await startTestPi({ pi, git: true, files, script: { main: [rewrite, "Done."] } });
  kit.write("mine", "uncommitted");
  await kit.client.run(GOAL);
  let halfWritten = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const to = round % 2;
    if (await killWhileWriting(kit, () => kit.client.rollback({ to }), round * 3)) halfWritten++;
    await kit.client.rollback({ to });
    assert.deepEqual(versionsIn(kit), [to === 0 ? "old" : "new"]);
    assert.equal(kit.git("status", "--short", "--untracked-files=all").replace(/^ M .*\n/gm, ""), "?? mine");
  }
  return `${ROUNDS} kills, ${halfWritten} with the files half written; each second try finished, and no file was lost`;
}

export async function killsInAccepts(pi: InstalledPi): Promise<string> {
  const worker = Array.from({ length: ROUNDS }, () => [rewrite, "Done."]).flat();
  await using kit = await startTestPi({ pi, git: true, files, script: { worker } });
  kit.write("mine", "uncommitted");
  let halfWritten = 0;
  for (let round = 0; round < ROUNDS; round++) {
    await kit.client.run({ ...GOAL, mode: "worker", worktree: true });
    if (await killWhileWriting(kit, () => kit.client.accept(), round * 5)) halfWritten++;
    await kit.client.accept();
    assert.deepEqual(versionsIn(kit), ["new"]);
    assert.deepEqual([kit.git("log", "--format=%s"), kit.git("status", "--short")], ["Rewrite\nStart", "?? mine"]);
    await kit.client.discard();
    kit.git("reset", "--quiet", "--hard", "HEAD~");
  }
  return `${ROUNDS} kills, ${halfWritten} with the files half written; each second try made the one commit, and no file was lost`;
}
