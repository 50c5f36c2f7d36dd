import { lossUpTo } from "../../src/protocol/activity.ts";
import type {
  EventsParams,
  EventsResult,
  InitializeResult,
  Notification,
  NumberedEvent,
} from "../../src/protocol/types.ts";

/** The part of the client that events are followed with. */
interface EventSource {
  readonly seq: number;
  readonly info: InitializeResult;
  readonly closed: Promise<Error>;
  onNotification(listener: (notification: Notification) => void): () => void;
  request(method: "goal/events", params: EventsParams, options: { signal?: AbortSignal }): Promise<EventsResult>;
}

/** A slow reader's backlog beyond this is dropped, and read again from Pi when its turn comes. */
const MOST_QUEUED = 1000;

const isNumbered = (notification: Notification): notification is NumberedEvent => "seq" in notification.params;

/** The few that cannot be read again, and word of the activity that is dropped. */
function cutDown(queue: Notification[]): Notification[] {
  const kept: Notification[] = queue.filter(({ method }) => method === "session/changed");
  const items = queue.flatMap(({ method, params }) => (method === "goal/activity" ? [params] : []));
  const last = items.at(-1);
  if (!last) return kept;
  const count = items.reduce((sum, item) => sum + (item.count ?? 1), 0);
  return [...kept, { method: "goal/activity", params: lossUpTo(last, count) }];
}

/** Listens from the call on, not from the first read. */
export function followEvents(
  client: EventSource,
  after: number,
  signal: AbortSignal | undefined,
  isClosing: () => boolean,
): AsyncGenerator<Notification, void> {
  let queue: Notification[] = [];
  let lost: Error | undefined;
  let wake = (): void => {};
  const onAbort = (): void => wake();
  const unsubscribe = client.onNotification((notification) => {
    if (queue.length >= MOST_QUEUED) queue = cutDown(queue);
    queue.push(notification);
    wake();
  });
  signal?.addEventListener("abort", onAbort);
  void client.closed.then((cause) => {
    lost = cause;
    wake();
  });
  let seq = after;
  let session = client.info.session.id;

  /** Only the session that Pi is in can be replayed. */
  async function* replay(upTo: number): AsyncGenerator<Notification> {
    while (seq < upTo && session === client.info.session.id) {
      const { events } = await client.request(
        "goal/events",
        { after: seq, limit: Math.min(500, upTo - seq) },
        { signal },
      );
      if (events.length === 0 || session !== client.info.session.id) return;
      for (const event of events) {
        seq = event.params.seq;
        yield event;
      }
    }
  }

  async function* follow(): AsyncGenerator<Notification, void> {
    try {
      while (!signal?.aborted) {
        const next = queue.shift();
        if (next?.method === "session/changed") {
          if (next.params.session.id === session) yield* replay(next.params.seq);
          [seq, session] = [next.params.seq, next.params.session.id];
          yield next;
        } else if (next && !isNumbered(next)) yield next;
        else if (next) {
          yield* replay(next.params.seq - 1);
          // A goal whose storage has failed cannot number the news of that.
          const isUnnumbered = next.method === "goal/updated" && next.params.goal?.reason?.code === "storage_error";
          if (next.params.seq > seq || (isUnnumbered && next.params.seq === seq)) yield next;
          seq = Math.max(seq, next.params.seq);
        } else if (lost) throw lost;
        else {
          const before = seq;
          yield* replay(client.seq);
          if (seq === before && queue.length === 0 && !lost && !signal?.aborted) {
            await new Promise<void>((resolve) => {
              wake = resolve;
            });
          }
        }
      }
    } catch (error) {
      if (!signal?.aborted && !isClosing()) throw error;
    } finally {
      unsubscribe();
      signal?.removeEventListener("abort", onAbort);
    }
  }
  return follow();
}
