import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chmodSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { join } from "node:path";
import { socketFolder } from "../os/paths.ts";
import { type Dialog, type DialogAnswer, MAX_MESSAGE_BYTES } from "../protocol/types.ts";
import type { Endpoint } from "./endpoint.ts";
import { Peer } from "./peer.ts";

const MOST_PATH_BYTES = 103;
/** A client with this much unread has stopped reading. */
const MOST_UNREAD_BYTES = 4 * MAX_MESSAGE_BYTES;

export interface SocketServer {
  path: string;
  clients(): number;
  broadcast(text: string): void;
  /** The first answer that any client gives. undefined if none does. */
  ask(dialog: Dialog): Promise<DialogAnswer | undefined>;
  close(): void;
}

/** Serves `endpoint` on a Unix socket that only its owner can open. It keeps no process alive. */
export async function serveSocket(endpoint: Endpoint): Promise<SocketServer> {
  const folder = socketFolder();
  const name = join(folder, `${process.pid}-${randomUUID().slice(0, 4)}`);
  const path = `${name}.sock`;
  if (Buffer.byteLength(path) > MOST_PATH_BYTES)
    throw new Error(`${path} is too long for a socket. Set PI_GOALCTL_HOME to a shorter folder.`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  chmodSync(folder, 0o700);

  const peers = new Map<Socket, Peer>();
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    const write = (line: string): void => {
      if (socket.writableLength > MOST_UNREAD_BYTES) socket.destroy();
      else if (socket.writable) socket.write(Buffer.from(line));
    };
    const peer = new Peer(socket, write, endpoint);
    peers.set(socket, peer);
    socket.on("end", () => void peer.answered().then(() => socket.end()));
    socket
      .on("close", () => peers.delete(socket))
      .on("error", () => socket.destroy())
      .unref();
  });
  // It gets its name only once it listens, so that nobody takes it for stale.
  await once(server.listen(`${name}.new`).unref(), "listening");
  chmodSync(`${name}.new`, 0o600);
  renameSync(`${name}.new`, path);
  const remove = (): void => rmSync(path, { force: true });
  process.on("exit", remove);

  return {
    path,
    clients: () => peers.size,
    broadcast(text) {
      for (const peer of peers.values()) peer.send(text);
    },
    ask(dialog) {
      const answers = [...peers.values()].map(
        async (peer) => (await peer.ask(dialog)) ?? Promise.reject(new Error("No answer")),
      );
      return Promise.any(answers).catch(() => undefined);
    },
    close() {
      remove();
      process.off("exit", remove);
      server.close();
      for (const socket of peers.keys()) socket.end();
    },
  };
}
