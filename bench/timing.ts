// The targets that are times, each against a baseline of the same run.
import { extensionPath, type GoalClient } from "../clients/typescript/index.ts";
import { packagePath } from "../src/protocol/package.ts";
import { type RecordedRequest, type Workspace, write } from "../src/testing/index.ts";
import { addHistory } from "./history.ts";
import {
  barePi,
  forAttempts,
  goalPi,
  inTurns,
  inWorkspace,
  median,
  ms,
  oneCallOneReply,
  ratio,
  row,
  target,
  timed,
} from "./measure.ts";

const BASELINES = ["-e", packagePath("bench/baseline-extension.ts")];

/** From each reply that ends an attempt to the next request. */
function gaps(requests: RecordedRequest[]): number[] {
  return requests.flatMap(({ receivedAt, body }, index) =>
    index > 0 && body.messages.at(-1)?.role !== "tool"
      ? [receivedAt - (requests[index - 1]?.endedAt ?? Number.NaN)]
      : [],
  );
}

async function startTime(space: Workspace, ...args: string[]): Promise<number> {
  const began = performance.now();
  const { connection, stop } = barePi(space, ...args);
  await connection.request({ type: "get_state" });
  const time = performance.now() - began;
  await stop();
  return time;
}

async function roundTrip(space: Workspace): Promise<void> {
  await using pi = await goalPi(space);
  await pi.run(forAttempts(1));
  const [get = 0, state = 0] = await inTurns(
    3000,
    () => timed(() => pi.get()),
    () => timed(() => pi.pi.request({ type: "get_state" })),
  );
  ratio("`goal/get` round trip, to `get_state`", get, state, 2);
}

async function startAndReopen(space: Workspace): Promise<void> {
  const [loaded = 0, bare = 0] = await inTurns(
    25,
    () => startTime(space, "-e", extensionPath),
    () => startTime(space),
  );
  ratio("Pi's start with the extension, to bare", loaded, bare, 1.1);

  const first = await goalPi(space);
  await first.run(forAttempts(1));
  await first.close();
  const file = first.info.session.file ?? "";
  addHistory(file, { attempts: 10_000 });
  const [reopened = 0, own = 0] = await inTurns(
    15,
    () => startTime(space, "-e", extensionPath, "--session", file),
    () => startTime(space, "--session", file),
  );
  target("Reopening after 10,000 attempts, ms over Pi's own", reopened - own, 100, `${ms(reopened)} − ${ms(own)}`);
}

async function workerStarts(space: Workspace): Promise<void> {
  const { model } = space;
  const next = { ours: [] as number[], theirs: [] as number[] };
  const ours = async (): Promise<number> => {
    model.requests.length = 0;
    await using pi = await goalPi(space);
    const began = performance.now();
    await pi.run(forAttempts(6, { mode: "worker" }));
    next.ours.push(...gaps(model.requests));
    return (await model.request("worker")).receivedAt - began;
  };
  const theirs = async (): Promise<number> => {
    model.requests.length = 0;
    const { connection, stop } = barePi(space, ...BASELINES, "-e", packagePath("node_modules/pi-subagents"));
    await connection.request({ type: "get_state" });
    const began = performance.now();
    await connection.request({ type: "prompt", message: "/spawn-twice" });
    const [first, second] = [await model.request("subagent"), await model.request("subagent", 2)];
    next.theirs.push(second.receivedAt - (first.endedAt ?? Number.NaN));
    // The second run's end wakes the main agent for the second time.
    await model.request("main", 2);
    await stop();
    return first.receivedAt - began;
  };
  model.script = { worker: oneCallOneReply, subagent: () => "Hello.", main: () => "Noted." };
  const [first = 0, bare = 0, theirFirst = 0] = await inTurns(7, ours, () => startTime(space), theirs);
  ratio("First worker's first request, to a bare Pi start", first, bare, 1.5);
  row("The same for pi-subagents", `${(theirFirst / bare).toFixed(2)}×`, "", "");
  ratio("One worker's last reply to the next one's first request, to a bare Pi start", median(next.ours), bare, 0.25);
  row("The same for pi-subagents", `${(median(next.theirs) / bare).toFixed(2)}×`, "", "");
}

async function heapOf({ pi }: GoalClient): Promise<number> {
  const heap = new Promise<string>((resolve) => pi.onStatus("heap", resolve));
  await pi.request({ type: "prompt", message: "/heap" });
  return Number(await heap) / 1e6;
}

/** In worker mode, where the model's context does not grow and so the time is the controller's. Each attempt changes a file. */
async function longGoal(space: Workspace): Promise<void> {
  space.model.isRecording = false;
  space.model.script.worker = ({ index }) => (index % 2 ? "Still failing." : write("work.txt", `${index}`));
  await using pi = await goalPi(space, ...BASELINES);
  const starts: number[] = [];
  pi.on("subagent:started", () => starts.push(performance.now()));
  const lately = (): number => median(starts.slice(-100).map((time, index, all) => time - (all[index - 1] ?? time)));
  await pi.run(forAttempts(200, { mode: "worker" }));
  const [earlyTime, earlyHeap] = [lately(), await heapOf(pi)];
  await pi.resume({ limits: { attempts: 2000 } });
  await pi.wait();
  ratio("Time per attempt at 2,000 attempts, to that at 200", lately(), earlyTime, 1.1);
  const heap = await heapOf(pi);
  target(
    "Pi's heap at 2,000 attempts, to that at 200",
    heap / earlyHeap,
    1.1,
    `${heap.toFixed(1)} MB / ${earlyHeap.toFixed(1)} MB`,
    "×",
  );
}

export const TIMINGS = { roundTrip, startAndReopen, workerStarts, longGoal };

export function measureTiming(name: keyof typeof TIMINGS): Promise<void> {
  return inWorkspace({ git: name === "longGoal", script: { main: oneCallOneReply } }, TIMINGS[name]);
}
