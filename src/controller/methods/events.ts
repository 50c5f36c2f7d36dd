import { type EventsParams, type EventsResult, MAX_PAYLOAD_BYTES, type NumberedEvent } from "../../protocol/types.ts";
import { jsonBytes } from "../../text/strings.ts";
import type { Services } from "../context.ts";

export function events({ ports, ledger }: Services, { after, limit = 500 }: EventsParams): EventsResult {
  const found: NumberedEvent[] = [];
  let bytes = 0;
  for (const event of ports.store.events(after)) {
    bytes += jsonBytes(event);
    if (event.params.seq > ledger.seq || (found.length > 0 && bytes > MAX_PAYLOAD_BYTES)) break;
    if (found.push(event) === limit) break;
  }
  return { events: found, more: (found.at(-1)?.params.seq ?? after) < ledger.seq, seq: ledger.seq };
}
