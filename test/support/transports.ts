// Each way of reaching a controller, behind one shape.
import { once } from "node:events";
import { connect as connectSocket } from "node:net";
import { attach, connect, list, start } from "pi-goalctl/client";
import { onTestFinished } from "vitest";
import { readLines } from "../../src/text/lines.ts";
import { giveSight } from "./images.ts";
import { launch, say, withGoalctl, workspace } from "./kit.ts";

async function startIn(space, args, options) {
  const { pi, cwd, env } = space;
  const client = await start({ command: pi.command, loadExtension: true, cwd, env, args, ...options });
  onTestFinished(() => client.close());
  return client;
}

/** A connection that speaks raw text. */
export async function rawSocket(path) {
  const socket = connectSocket(path);
  await once(socket, "connect");
  onTestFinished(() => void socket.destroy());
  return socket;
}

/** A Pi with a socket, whose own host leaves every dialog open. */
export async function socketPi(space, args = []) {
  const owner = await startIn(space, [...args, "--goal-socket"], { onDialog: () => new Promise(() => {}) });
  return { owner, path: (await list({ env: space.env }))[0].socket };
}

/** One reader from the start, since one that came later could begin in the middle of a line. */
function linesOf(stream) {
  const listeners = new Set();
  readLines(stream, (line) => {
    for (const hear of listeners) hear(line);
  });
  return (hear) => {
    listeners.add(hear);
    return () => listeners.delete(hear);
  };
}

const WAYS = {
  async channel(space, args, options) {
    const client = await startIn(space, args, options);
    return {
      client,
      send: (text) => say(client, `/goal-rpc ${text}`),
      listen: (hear) => client.pi.onStatus("goal-rpc", hear),
    };
  },
  async serve(space, args, options) {
    const { stdin, stdout } = launch(space, [...withGoalctl(space), "serve", "--", ...args]).child;
    return {
      client: await connect({ input: stdin, output: stdout }, options),
      send: (text) => stdin.write(`${text}\n`),
      listen: linesOf(stdout),
    };
  },
  async socket(space, args, options) {
    const socket = await rawSocket((await socketPi(space, args)).path);
    const client = await attach({ cwd: space.cwd, env: space.env, ...options });
    onTestFinished(() => client.close());
    return { client, send: (text) => socket.write(`${text}\n`), listen: linesOf(socket) };
  },
};

export const TRANSPORTS = Object.keys(WAYS);

/** A client, the workspace, and a way to send and hear raw text. */
export async function connectBy(name, { args = [], activity, onDialog, ...options }) {
  const space = await workspace(options);
  giveSight(space);
  return { space, ...(await WAYS[name](space, args, { activity, onDialog })) };
}
