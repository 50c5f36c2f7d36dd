// The targets that are counts of bytes and requests.
import { readFileSync, statSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { approve, call, type RecordedRequest, report, type Workspace, write } from "../src/testing/index.ts";
import { jsonBytes } from "../src/text/strings.ts";
import { barePi, ENDLESS, forAttempts, goalPi, inWorkspace, oneCallOneReply, target } from "./measure.ts";

const script = { main: oneCallOneReply, worker: oneCallOneReply };

async function nextRequest({ model }: Workspace, begin: () => Promise<unknown>): Promise<RecordedRequest> {
  const number = model.of("main").length + 1;
  await begin();
  await model.request("main", number + 1);
  return model.request("main", number);
}

async function addedBytes(space: Workspace): Promise<void> {
  const prompt = { type: "prompt", message: ENDLESS.objective };
  const bare = barePi(space);
  const baseline = await nextRequest(space, () => bare.connection.request(prompt));
  await bare.stop();
  await using idle = await goalPi(space);
  target(
    "Bytes added with no goal",
    (await nextRequest(space, () => idle.pi.request(prompt))).bytes - baseline.bytes,
    780,
  );
  await using working = await goalPi(space);
  target(
    "Bytes added on the first goal turn",
    (await nextRequest(space, () => working.run(forAttempts(1)))).bytes - baseline.bytes,
    1700,
  );
}

async function continuations(space: Workspace): Promise<void> {
  for (const [name, check] of [
    ["", "echo 1 failed; exit 1"],
    [", timings varying", "echo 1 failed in 0.$RANDOM s; exit 1"],
  ]) {
    await using pi = await goalPi(space);
    const from = space.model.requests.length;
    await pi.run(forAttempts(25, { criteria: [{ text: "The tests pass", check }] }));
    const openings = space.model.requests.slice(from).filter((_, index) => index % 2 === 0 && index > 2);
    target(
      `New bytes per continuation${name}`,
      Math.max(...openings.map(({ body }) => jsonBytes(body.messages.at(-1)) + 1)),
      120,
    );
  }
}

async function cacheBreaks(space: Workspace): Promise<void> {
  const { model } = space;
  await using pi = await goalPi(space);
  await pi.create(forAttempts(25));
  await model.request("main", 10);
  await pi.update({ objective: "Port the exporter too" });
  await model.request("main", 20);
  await pi.pause();
  await pi.resume();
  await pi.wait();
  await pi.complete();
  await nextRequest(space, () => pi.pi.request({ type: "prompt", message: "Thanks" }));
  const breaks = model.requests.filter(({ body }, index) => {
    const before = model.requests[index - 1]?.body ?? body;
    return !isDeepStrictEqual(
      [body.tools, body.messages.slice(0, before.messages.length)],
      [before.tools, before.messages],
    );
  });
  target("Requests that do not extend the one before", breaks.length, 0, `of ${model.requests.length}`);
}

async function supervision(space: Workspace): Promise<void> {
  space.model.script.worker = ({ index }) => (index % 2 ? "Still failing." : report("waiting", { seconds: 0.2 }));
  await using pi = await goalPi(space);
  await pi.run(forAttempts(10, { mode: "worker" }));
  target(
    "Model requests spent on supervising or waiting",
    space.model.requests.length - 10,
    0,
    "10 one-turn workers, 5 waits",
  );
}

/** The journal, and the goal's own messages in Pi's session file. */
async function storedBytes(space: Workspace): Promise<void> {
  for (const characters of [3000, 100_000]) {
    await using pi = await goalPi(space);
    const file = pi.info.session.file ?? "";
    const stored = (): number =>
      statSync(`${file}.goal/journal.ndjson`).size +
      readFileSync(file, "utf8")
        .split("\n")
        .filter((line) => line.includes('"custom'))
        .join("\n").length;
    await pi.run(forAttempts(2, { objective: "x".repeat(characters) }));
    const before = stored();
    await pi.resume({ limits: { attempts: 202 } });
    await pi.wait();
    target(`Stored bytes per attempt, objective of ${characters}`, (stored() - before) / 200, 1000);
  }
}

async function evaluatorBytes(space: Workspace): Promise<void> {
  const pages = Array.from({ length: 30 }, (_, index) => `page-${index}`);
  for (const page of pages)
    space.write(page, `${"A line of the page, which the model reads.".padEnd(79)}\n`.repeat(50));
  const main = [...pages.map((path) => call("read", { path })), write("done", "one\ntwo\nthree\n"), "Done."];
  space.model.script = { main, evaluator: approve };
  await using pi = await goalPi(space);
  await pi.run({ ...ENDLESS, criteria: [{ text: "The tests pass", check: "test -f done" }] });
  target(
    "The evaluator's first request, after 30 reads of 4 kB and a three-line change",
    (await space.model.request("evaluator")).bytes,
    12_000,
  );
}

/** Without the guards, such a goal would run its check once and ask the evaluator once. */
async function honestGoal(space: Workspace): Promise<void> {
  const { model, home } = space;
  model.script = { main: [write("src/sum.js", "export const sum = (a, b) => a + b;\n"), "Done."], evaluator: approve };
  await using pi = await goalPi(space);
  const check = `echo >> ${home}/runs; test -f src/sum.js`;
  const { reason } = await pi.run({ ...ENDLESS, criteria: [{ text: "The tests pass", check }] });
  if (reason?.code !== "verified") throw new Error(reason?.message);
  target("An honest goal that touches no test: extra runs of the checks", statSync(`${home}/runs`).size - 1, 1);
  target("The same: extra requests", model.requests.length - model.of("main").length - 1, 0);
}

export async function contextTargets(): Promise<void> {
  for (const measure of [addedBytes, continuations, cacheBreaks, supervision, evaluatorBytes, storedBytes, honestGoal])
    await inWorkspace({ git: true, script: { ...script } }, measure);
}
