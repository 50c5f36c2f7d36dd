import { lossUpTo } from "../protocol/activity.ts";
import type { Activity, Notification } from "../protocol/types.ts";
import { Caller } from "./caller.ts";

/** The activity that is queued for a host that is not reading. More than this is dropped. */
const MOST_QUEUED_CHARS = 256 * 1024;
const LOOK_MS = 250;

export function notificationText(notification: Notification): string {
  return JSON.stringify({ jsonrpc: "2.0", ...notification });
}

/** The way to one host. */
export interface Outlet {
  send(text: string): void;
  /** Whether the operating system takes no more until the host reads. */
  isBlocked(): boolean;
}

/** A caller that is sent notifications: all the numbered ones, and as much activity as it keeps up with. */
export class Subscriber extends Caller {
  outlet: Outlet;
  #queuedChars = 0;
  #loss: Activity | undefined;
  #look: NodeJS.Timeout | undefined;

  constructor(outlet: Outlet) {
    super();
    this.outlet = outlet;
  }

  /** `text` is the notification as JSON, which all subscribers share. */
  notify(notification: Notification, text: string): void {
    if (notification.method !== "goal/activity") this.outlet.send(text);
    else if (this.wantsActivity) this.#offer(notification.params, text);
  }

  /** The host has gone. */
  leave(): void {
    this.cancelAll();
    this.wantsActivity = false;
    clearInterval(this.#look);
  }

  #offer(item: Activity, text: string): void {
    this.#catchUp();
    if (this.#queuedChars < MOST_QUEUED_CHARS) {
      this.#queuedChars += text.length;
      this.outlet.send(text);
      return;
    }
    this.#loss = lossUpTo(item, (this.#loss?.count ?? 0) + (item.count ?? 1));
    // No further item may come to carry the news.
    this.#look ??= setInterval(() => this.#catchUp(), LOOK_MS).unref();
  }

  #catchUp(): void {
    if (this.outlet.isBlocked()) return;
    if (this.#loss) this.outlet.send(notificationText({ method: "goal/activity", params: this.#loss }));
    clearInterval(this.#look);
    this.#queuedChars = 0;
    this.#loss = undefined;
    this.#look = undefined;
  }
}
