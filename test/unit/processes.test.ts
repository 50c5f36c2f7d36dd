import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { procTable, psTable } from "../../src/os/process-table.ts";
import { kill, startTimeOf, sweep, TAG, treeOf } from "../../src/os/processes.ts";

const isLinux = process.platform === "linux";
/** Linux's `ps` takes `e` where macOS's takes `-E`. */
const TABLES = isLinux
  ? [
      { name: "/proc", table: procTable },
      { name: "ps", table: psTable(["xeww"]) },
    ]
  : [{ name: "ps", table: psTable() }];
const WAIT = "setTimeout(() => {}, 600000)";

/** A process with these tags, and below it one in a session of its own with no environment. Resolves with both pids. */
async function family(tags) {
  const below = `require("child_process").spawn(process.execPath, ["-e", "${WAIT}"], { env: {}, detached: true })`;
  const child = spawn(process.execPath, ["-e", `console.log(${below}.pid); ${WAIT}`], { env: { [TAG]: tags } });
  const pids = [child.pid, Number(String(await once(child.stdout, "data")))];
  onTestFinished(() => pids.filter(startTimeOf).forEach(kill));
  return pids;
}
const allEnd = (pids) => vi.waitFor(() => expect(pids.filter(startTimeOf)).toEqual([]), 10_000);

describe.each(TABLES)("with $name", ({ table }) => {
  test("a sweep ends what carries the tag and all below it, and nothing whose tag only resembles it", async () => {
    const tag = randomUUID();
    const [ours, others] = await Promise.all([family(`session,${tag}`), family(`session,${tag}0`)]);
    sweep(tag, [], table);
    await allEnd(ours);
    expect(others.filter(startTimeOf)).toEqual(others);
  });

  test("a known process is ended, but not a later one with its pid", async () => {
    const pids = await family("other");
    const known = treeOf(pids[0], table);
    expect(known.map(({ pid }) => pid)).toEqual(pids);
    expect(table.one(pids[1])).toMatchObject({ parent: pids[0], group: pids[1], startTime: known[1].startTime });
    sweep(randomUUID(), [{ pid: pids[0], startTime: "1" }], table);
    expect(pids.filter(startTimeOf)).toEqual(pids);
    sweep(randomUUID(), known, table);
    await allEnd(pids);
    expect(table.one(pids[0])).toBeUndefined();
  });
});

test("killing a process ends those below it that have left its group", async () => {
  const pids = await family("other");
  kill(pids[0]);
  await allEnd(pids);
});
