import { spawn } from "node:child_process";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { Watchdog } from "../../src/controller/runs/watchdog.ts";
import { newSpec } from "../../src/goal/spec.ts";
import { created } from "../../src/goal/transitions.ts";
import { durationMs, fromPs, watchCpu } from "../../src/os/cpu-time.ts";

afterEach(() => vi.useRealTimers());

function watched(limits, timeoutSec) {
  vi.useFakeTimers();
  const goal = created({ spec: newSpec({ objective: "x", limits }, {}) }, 0);
  const watchdog = new Watchdog("worker", timeoutSec);
  watchdog.askedToRequest();
  const look = (ms) => {
    vi.advanceTimersByTime(ms);
    return watchdog.cutOffAt(goal, Date.now())?.by;
  };
  return {
    watchdog,
    sleep: (seconds) => look(seconds * 1000),
    run: (seconds) => Array.from({ length: seconds }, () => look(1000)).at(-1),
  };
}
const start = (id) => ({ type: "toolStart", id, name: "bash", text: `run ${id}` });

test.each([
  ["silence", { idleSec: 10 }, undefined],
  ["toolTime", { toolSec: 10 }, undefined],
  ["timeout", {}, 10],
])("neither sleep nor a dialog counts toward %s", (by, limits, timeoutSec) => {
  const { watchdog, run, sleep } = watched(limits, timeoutSec);
  watchdog.observe(start("a"));
  watchdog.observe({ type: "dialog", open: true });
  expect(run(60)).toBeUndefined();
  watchdog.observe({ type: "dialog", open: false });
  expect([run(5), sleep(3600), run(4), run(1)]).toEqual([undefined, undefined, undefined, by]);
});

test("each call has its own time, and null lifts the limit", () => {
  const { watchdog, run } = watched({ toolSec: 10 });
  watchdog.observe(start("a"));
  run(8);
  watchdog.observe(start("b"));
  watchdog.observe({ type: "toolEnd", id: "a" });
  expect([run(9), run(1), watchdog.running.text]).toEqual([undefined, "toolTime", "run b"]);

  const unlimited = watched({ toolSec: null, idleSec: null });
  unlimited.watchdog.observe(start("a"));
  expect(unlimited.run(4000)).toBeUndefined();
});

test("durations are read as ps writes them on Linux and on macOS", () => {
  expect(["00:00:03", "0:01.50", "125:00.00", "2-03:04:05"].map(durationMs)).toEqual([
    3000, 1500, 7_500_000, 183_845_000,
  ]);
});

describe.each([
  ["this system's listing", undefined],
  ["ps", fromPs],
])("with %s", (_, list) => {
  test("a grandchild that computes is seen", async () => {
    let stop;
    const isBusy = new Promise((resolve) => {
      stop = watchCpu(process.pid, resolve, list);
    });
    const shell = spawn("sh", ["-c", "sh -c 'while :; do :; done'; true"], { detached: true });
    onTestFinished(() => {
      stop();
      process.kill(-shell.pid, "SIGKILL");
    });
    await expect(isBusy).resolves.toBeUndefined();
  });
});

test("neither an older child nor one that only waits counts as work", async () => {
  vi.useFakeTimers();
  const since = Date.now();
  const busyCount = async (process) => {
    const onBusy = vi.fn();
    const began = Date.now();
    const stop = watchCpu(1, onBusy, () => [{ pid: 2, parent: 1, ...process(Date.now() - began) }]);
    await vi.advanceTimersByTimeAsync(2000);
    stop();
    return onBusy.mock.calls.length;
  };
  expect(await busyCount((ms) => ({ ageMs: ms, cpuMs: ms / 2 }))).toBe(4);
  expect(await busyCount((ms) => ({ ageMs: ms, cpuMs: ms / 100 }))).toBe(0);
  expect(await busyCount((ms) => ({ ageMs: Date.now() - since, cpuMs: ms }))).toBe(0);
});
