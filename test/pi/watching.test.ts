// Activity, dialogs and images for this session's own agent and for pi-subagents. Child workers are in the transports' suite.
import { readFileSync } from "node:fs";
import { start } from "pi-goalctl/client";
import { approve, bash, report, write } from "pi-goalctl/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { GIF, imagesIn, PNG } from "../support/images.ts";
import {
  CURRENT,
  DONE,
  eventually,
  FINISH,
  fixture,
  goalWhere,
  PIS,
  piEvent,
  record,
  refusal,
  root,
  runToEnd,
  workspace,
} from "../support/kit.ts";
import { connectBy } from "../support/transports.ts";

const ASK_FIRST = ["-e", fixture("ask-first")];
const BOTH = ["image/png", "image/gif"];

function openDialogs() {
  const dialogs = [];
  const onDialog = (dialog, { signal }) => new Promise((answer) => dialogs.push({ dialog, signal, answer }));
  return { dialogs, onDialog };
}

describe.each(PIS)("Pi $version", (pi) => {
  test("a pause or an abort withdraws the main agent's dialog, and a stop names what was declined", async () => {
    const { dialogs, onDialog } = openDialogs();
    const main = [FINISH[0], FINISH[0], write("notes", ""), report("blocked", { note: "I may not write." })];
    const { client } = await connectBy("channel", { pi, args: ASK_FIRST, onDialog, activity: true, script: { main } });
    const seen = record(client);
    await client.create(DONE);
    await goalWhere(client, ({ waitingFor }) => waitingFor?.kind === "dialog");
    await client.pause();
    expect(dialogs).toMatchObject([{ dialog: { workerId: null }, signal: { aborted: true } }]);
    expect(await client.pi.request({ type: "get_state" })).toMatchObject({ isStreaming: false });

    await client.resume();
    await eventually(() => expect(dialogs).toHaveLength(2));
    await client.pi.request({ type: "abort" });
    expect([(await client.wait()).goal.reason.code, dialogs[1].signal.aborted]).toEqual(["aborted", true]);

    await client.resume();
    await eventually(() => dialogs[2].answer());
    const { message } = (await client.wait()).goal.reason;
    expect(message).toMatch(/^I may not write\. Declined while it ran: "Allow this write\? notes"\. /);
    const ofMain = seen.of("goal/activity").filter(({ role }) => role === "main");
    const [begin, end] = ["tool_start", "tool_end"];
    expect(ofMain.map(({ kind }) => kind)).toEqual([begin, end, begin, end, begin, "declined", end, begin, end]);
  });

  test("images sent with /goal reach the model once, and they and the log outlast a restart", async () => {
    const { client, space } = await connectBy("channel", {
      pi,
      script: { main: [report("blocked"), ...FINISH], evaluator: approve },
    });
    const send = async (message, images) => {
      const told = piEvent(client, ({ method }) => method === "notify");
      await client.pi.request({ type: "prompt", message, images });
      return (await told).message;
    };
    await send('/goal Match the picture --check "test -f done"', [PNG]);
    await client.wait();
    const warned = piEvent(client, ({ notifyType }) => notifyType === "warning");
    await send("/goal status", [PNG]);
    expect((await warned).message).toContain("not used");
    await send("/goal steer And this one", [GIF]);

    const bad = [[{ ...PNG, data: GIF.data }], [{ ...PNG, data: `data:${PNG.data}` }], Array(19).fill(PNG)];
    const refusals = await Promise.all(bad.map((images) => refusal(client.steer({ message: "No", images }))));
    expect(refusals.map(({ data }) => data.issues[0].path)).toEqual(["/images/0/data", "/images/0/data", "/images"]);
    const { items } = await client.log();
    const { file } = client.info.session;
    await client.close();
    expect(readFileSync(`${file}.goal/journal.ndjson`, "utf8")).not.toContain(PNG.data);

    const again = await start({ ...space, command: pi.command, loadExtension: true, args: ["--session", file] });
    onTestFinished(() => again.close());
    await again.resume();
    expect((await again.wait()).goal.status).toBe("complete");
    expect(space.model.requests.map(imagesIn)).toEqual([["image/png"], BOTH, BOTH, BOTH]);
    const later = (await again.log()).items;
    expect([later.slice(0, items.length), later.at(-1).index]).toEqual([items, later.length]);
  });
});

test.runIf(CURRENT)("a worker of pi-subagents is watched, asks and sees images as a child does", async () => {
  const { dialogs, onDialog } = openDialogs();
  const { client, space } = await connectBy("channel", {
    pi: CURRENT,
    args: [...ASK_FIRST, "-e", root("node_modules/pi-subagents")],
    onDialog,
    script: { worker: [FINISH[0], bash("true"), report("blocked"), bash("touch done"), "Finished."] },
  });
  await client.create({ ...DONE, mode: "worker", worker: { runner: "pi-subagents" }, images: [PNG] });
  await goalWhere(client, ({ waitingFor }) => waitingFor?.kind === "dialog");
  await client.steer({ message: "Like this.", images: [GIF] });
  const [{ id: workerId, runner }] = (await client.workers()).workers;
  expect([runner, dialogs[0].dialog.workerId]).toEqual(["pi-subagents", workerId]);
  dialogs[0].answer({ confirmed: false });
  expect((await client.wait()).goal.reason.message).toContain('"Allow this write? done"');

  // An answer in chat goes to the next worker, with its image.
  await client.pi.request({ type: "prompt", message: "Use the shell.", images: [PNG] });
  await goalWhere(client, ({ status }) => status === "complete");
  const all = [...BOTH, "image/png"];
  expect(space.model.requests.map(imagesIn)).toEqual([["image/png"], BOTH, BOTH, all, all]);
  expect((await client.log()).items).toContainEqual(expect.objectContaining({ workerId, kind: "tool_end", ok: true }));
});

test("in print mode a dialog is declined, and the ending says so", async () => {
  const space = await workspace({ script: { main: [FINISH[0], report("blocked")] } });
  const { stdout, stderr } = await runToEnd(space, [
    ...space.pi.command,
    ...ASK_FIRST,
    "-e",
    root(),
    "-p",
    "/goal Make the file",
  ]);
  expect(stdout + stderr).toContain('Declined while it ran: "Allow this write? done"');
});
