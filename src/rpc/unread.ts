import type { Socket } from "node:net";

/** What Node keeps for a queued write, besides its bytes. */
const BYTES_PER_WRITE = 200;

/** Writes to sockets, with one bound on the memory that all their unread messages take. */
export class UnreadMessages {
  readonly #mostBytes: number;
  /** What each socket has yet to take, oldest first. The socket that has taken nothing for longest comes first. */
  readonly #queues = new Map<Socket, Buffer[]>();
  /** How many sockets wait for each message. One that is sent to all is in memory once. */
  readonly #holders = new Map<Buffer, number>();
  #bytes = 0;

  constructor(mostBytes: number) {
    this.#mostBytes = mostBytes;
  }

  /** Over the bound, it disconnects those that have not read for longest. */
  write(socket: Socket, message: Buffer): void {
    if (!socket.writable) return;
    const queue = this.#queues.get(socket) ?? [];
    queue.push(message);
    this.#queues.set(socket, queue);
    this.#count(message, 1);
    socket.write(message, () => this.#taken(socket));
    for (const [slowest, unread] of this.#queues) {
      if (this.#bytes <= this.#mostBytes) return;
      this.#queues.delete(slowest);
      for (const lost of unread) this.#count(lost, -1);
      slowest.destroy();
    }
  }

  /** Node calls back for every write, also when the socket closes first. */
  #taken(socket: Socket): void {
    const queue = this.#queues.get(socket);
    const message = queue?.shift();
    if (!queue || !message) return;
    this.#count(message, -1);
    this.#queues.delete(socket);
    if (queue.length > 0) this.#queues.set(socket, queue);
  }

  #count(message: Buffer, change: 1 | -1): void {
    const before = this.#holders.get(message) ?? 0;
    const after = before + change;
    if (after === 0) this.#holders.delete(message);
    else this.#holders.set(message, after);
    const isFirstOrLast = before === 0 || after === 0;
    this.#bytes += change * (BYTES_PER_WRITE + (isFirstOrLast ? message.length : 0));
  }
}
