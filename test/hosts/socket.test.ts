// The socket's server by itself, with clients that leave, lag or never read.
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { createEndpoint } from "../../src/rpc/endpoint.ts";
import { serveSocket } from "../../src/rpc/socket.ts";
import { readLines } from "../../src/text/lines.ts";
import { eventually } from "../support/kit.ts";
import { rawSocket } from "../support/transports.ts";

const request = (method, params) => `${JSON.stringify({ jsonrpc: "2.0", id: 1, method, params })}\n`;
const update = (seq, size) => ({ method: "goal/updated", params: { seq, goal: "x".repeat(size) } });

async function serve() {
  const home = mkdtempSync("/tmp/goalctl-");
  vi.stubEnv("PI_GOALCTL_HOME", home);
  const waits = new Set();
  const wait = (signal) =>
    new Promise((resolve, reject) => {
      waits.add(resolve);
      signal.addEventListener("abort", () => waits.delete(resolve) && reject(signal.reason));
    });
  const call = async (method, params, options) => (method === "goal/wait" ? wait(options.signal) : params);
  const server = await serveSocket(createEndpoint(call));
  onTestFinished(() => {
    server.close();
    vi.unstubAllEnvs();
    rmSync(home, { recursive: true });
  });
  return { server, waits };
}

async function listener(server) {
  const [socket, heard] = [await rawSocket(server.path), []];
  readLines(socket, (line) => heard.push(JSON.parse(line)));
  return { socket, heard };
}

test("clients that leave during a wait are freed, and one that only ends its side is answered", async () => {
  const { server, waits } = await serve();
  const patient = await listener(server);
  patient.socket.end(request("goal/wait"));
  for (let count = 0; count < 3000; count++) {
    const socket = await rawSocket(server.path);
    // Half of them end their side some time before they go.
    if (count % 2) await once(socket.end(request("goal/wait")), "finish");
    else await new Promise((resolve) => socket.write(request("goal/wait"), resolve));
    await new Promise(setImmediate);
    socket.destroy();
  }
  await eventually(() => expect([server.clients(), waits.size]).toEqual([1, 1]));
  for (const resolve of waits) resolve("Stopped");
  await once(patient.socket, "close");
  expect(patient.heard).toMatchObject([{ result: "Stopped" }]);
});

test("clients that never read share one bound, and one that reads loses nothing", async () => {
  const { server } = await serve();
  const reader = await listener(server);
  for (let count = 0; count < 200; count++) await rawSocket(server.path);
  await eventually(() => expect(server.clients()).toBe(201));
  const broadcast = async (count) => {
    for (const last = reader.heard.length + count; reader.heard.length < last; ) {
      const seq = reader.heard.length + 1;
      server.broadcast(update(seq, 1_000_000));
      while (reader.heard.length < seq) await once(reader.socket, "data");
    }
  };
  await broadcast(20);
  expect(server.clients()).toBe(201);
  await broadcast(20);
  await eventually(() => expect(server.clients()).toBe(1));

  // Answers are each client's own, so here it is the sum that counts.
  for (let count = 0; count < 20; count++) {
    const socket = await rawSocket(server.path);
    socket.on("error", () => {}).write(request("goal/steer", { message: `${count}`.padEnd(3_000_000) }));
  }
  await eventually(() => expect(server.clients()).toBeLessThanOrEqual(12));
  await broadcast(1);
  expect(reader.heard.map(({ params }) => params.seq)).toEqual(Array.from({ length: 41 }, (_, index) => index + 1));
});

test("a slow reader loses activity and is told how much, and gets every numbered event", async () => {
  const { server } = await serve();
  const [slow, unasking] = [await listener(server), await listener(server)];
  slow.socket.write(request("initialize", { activity: true }));
  await eventually(() => expect(slow.heard).toHaveLength(1));
  slow.socket.pause();
  for (let index = 1; index <= 1000; index++) {
    server.broadcast({ method: "goal/activity", params: { index, kind: "text", text: "x".repeat(10_000) } });
    if (index % 100 === 0) server.broadcast(update(index / 100, 0));
  }
  slow.socket.resume();
  await eventually(() => expect(slow.heard.at(-1).params).toMatchObject({ kind: "lost", index: 1000 }));
  const delivered = slow.heard.filter(({ params }) => params?.kind === "text").length;
  expect([delivered < 200, delivered + slow.heard.at(-1).params.count]).toEqual([true, 1000]);
  await eventually(() => expect(unasking.heard).toHaveLength(10));
  expect(slow.heard.filter(({ method }) => method === "goal/updated")).toEqual(unasking.heard);
});

test("a dialog waits past clients that cannot answer, and the first answer withdraws it from the others", async () => {
  const { server } = await serve();
  const dialog = { id: "d", workerId: null, method: "confirm", title: "Allow?" };
  const answer = server.ask(dialog, new AbortController().signal);
  const join = async (method, reply) => {
    const { socket, heard } = await listener(server);
    socket.write(request(method));
    const { id } = await eventually(() => {
      expect(heard.at(-1)).toMatchObject({ method: "ui/dialog", params: dialog });
      return heard.at(-1);
    });
    if (reply) socket.write(`${JSON.stringify({ jsonrpc: "2.0", id, ...reply })}\n`);
    return { heard, id };
  };
  const script = await join("goal/get", { error: { code: -32601, message: "No dialogs here." } });
  expect(script.heard[0]).toMatchObject({ id: 1 });
  await join("goal/get", { result: { confirmed: "surely" } });
  const silent = await join("goal/wait");
  await join("goal/get", { result: { confirmed: true } });
  expect(await answer).toEqual({ confirmed: true });
  await eventually(() =>
    expect(silent.heard[1]).toMatchObject({ method: "$/cancelRequest", params: { id: silent.id } }),
  );
});
