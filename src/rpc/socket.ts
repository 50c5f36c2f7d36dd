import { randomUUID } from "node:crypto";
import { once, setMaxListeners } from "node:events";
import { chmodSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { join } from "node:path";
import { socketFolder } from "../os/paths.ts";
import { type Dialog, type DialogAnswer, MAX_MESSAGE_BYTES, type Notification } from "../protocol/types.ts";
import { readLines } from "../text/lines.ts";
import type { Endpoint } from "./endpoint.ts";
import { Peer } from "./peer.ts";
import { notificationText } from "./subscriber.ts";
import { UnreadMessages } from "./unread.ts";

const MOST_PATH_BYTES = 103;
/** For all clients together. */
const MOST_UNREAD_BYTES = 8 * MAX_MESSAGE_BYTES;
const PROBE_MS = 1000;
/** Beyond this many that wait to be accepted, a client is refused. */
const MOST_CONNECTING = 4096;

export interface SocketServer {
  path: string;
  clients(): number;
  broadcast(notification: Notification): void;
  /** Asks every client, and each that comes later, until one answers. undefined once `signal` withdraws the dialog. */
  ask(dialog: Dialog, signal: AbortSignal): Promise<DialogAnswer | undefined>;
  close(): void;
}

/**
 * A client that has ended its side may still wait for answers, or be gone. Only a write tells the two apart: even an
 * empty one fails if nobody is left to read.
 */
function closeOnceGone(socket: Socket): void {
  const probe = (): void => {
    if (socket.writable && socket.writableLength === 0) socket.write("");
  };
  const timer = setInterval(probe, PROBE_MS).unref();
  socket.once("close", () => clearInterval(timer));
  probe();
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
  const unread = new UnreadMessages(MOST_UNREAD_BYTES);
  /** For each dialog that has no answer yet, the way to put it to a client. */
  const dialogs = new Set<(peer: Peer) => void>();
  let last = { text: "", line: Buffer.alloc(0) };
  /** A broadcast is encoded once. */
  const lineOf = (text: string): Buffer => {
    if (text !== last.text) last = { text, line: Buffer.from(`${text}\n`) };
    return last.line;
  };

  const server = createServer({ allowHalfOpen: true }, (socket) => {
    const send = (text: string): void => unread.write(socket, lineOf(text));
    const peer = new Peer({ send, isBlocked: () => socket.writableLength > 0 }, endpoint);
    peers.set(socket, peer);
    const receive = async (line: string): Promise<void> => {
      const answering = peer.receive(line);
      // Its first answer comes before a dialog, for scripts that read one line. A wait may hang on that very dialog.
      if (!line.includes("goal/wait")) await answering;
      for (const putTo of dialogs) putTo(peer);
    };
    readLines(socket, (line) => void receive(line), MAX_MESSAGE_BYTES);
    socket
      .on("end", () => {
        peer.endInput();
        closeOnceGone(socket);
        void peer.answered().then(() => socket.end());
      })
      .on("close", () => {
        peer.leave();
        peers.delete(socket);
      })
      .on("error", () => socket.destroy())
      .unref();
  });
  // It gets its name only once it listens, so that nobody takes it for stale.
  await once(server.listen({ path: `${name}.new`, backlog: MOST_CONNECTING }).unref(), "listening");
  chmodSync(`${name}.new`, 0o600);
  renameSync(`${name}.new`, path);
  const remove = (): void => rmSync(path, { force: true });
  process.on("exit", remove);

  return {
    path,
    clients: () => peers.size,
    broadcast(notification) {
      if (peers.size === 0) return;
      const text = notificationText(notification);
      for (const peer of peers.values()) peer.notify(notification, text);
    },
    ask(dialog, signal) {
      if (signal.aborted) return Promise.resolve(undefined);
      return new Promise((resolve) => {
        const asked = new WeakSet<Peer>();
        const over = new AbortController();
        setMaxListeners(0, over.signal);
        const settle = (answer?: DialogAnswer): void => {
          dialogs.delete(putTo);
          over.abort();
          resolve(answer);
        };
        const putTo = (peer: Peer): void => {
          if (asked.has(peer)) return;
          asked.add(peer);
          void peer.ask(dialog, over.signal).then((answer) => answer && settle(answer));
        };
        signal.addEventListener("abort", () => settle(), { signal: over.signal });
        dialogs.add(putTo);
        for (const peer of peers.values()) putTo(peer);
      });
    },
    close() {
      remove();
      process.off("exit", remove);
      server.close();
      for (const socket of peers.keys()) socket.end();
    },
  };
}
