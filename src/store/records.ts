// The journal's lines, and how to read them back.
import { EMPTY_SESSION, type SessionState } from "../goal/state.ts";
import type { NumberedEvent, Worker } from "../protocol/types.ts";
import { applyPatch, type Patch } from "./patch.ts";

export const FORMAT = 1;

/** The whole state, so that reading can start here. It is the first line, and recurs as the journal grows. */
export interface Checkpoint {
  checkpoint: number;
  format: number;
  state: SessionState;
}

/** One change. Keys are short because an attempt stores several of these. */
export interface Change {
  /** The seq of the notification that it made. */
  n?: number;
  /** Its method, if not goal/updated. */
  m?: NumberedEvent["method"];
  /** The worker that it names. */
  w?: Worker;
  /** Its time, and the session entry that was Pi's leaf then. */
  t?: number;
  l?: string | null;
  p?: Patch;
}

export interface Position {
  seq: number;
  state: SessionState;
  change: Change;
  /** The byte after this line. */
  end: number;
}

export const START: Position = { seq: 0, state: EMPTY_SESSION, change: {}, end: 0 };

const CHECKPOINT = '\n{"checkpoint":';

/** Where reading can start: the first line, and each later checkpoint. The last line may be torn, so it is never one. */
export function checkpointsIn(bytes: Buffer): { seq: number; offset: number }[] {
  const lastLine = bytes.lastIndexOf(10, Math.max(0, bytes.lastIndexOf(10) - 1));
  const found = [{ seq: 0, offset: 0 }];
  for (let at = bytes.indexOf(CHECKPOINT); at >= 0 && at < lastLine; at = bytes.indexOf(CHECKPOINT, at + 1)) {
    const digits = bytes.toString("latin1", at + CHECKPOINT.length, at + CHECKPOINT.length + 20);
    found.push({ seq: Number.parseInt(digits, 10), offset: at + 1 });
  }
  return found;
}

/** The state after each line from `offset`, a checkpoint, on. A torn last line was never acknowledged, and is left out. */
export function* replay(bytes: Buffer, offset = 0): Generator<Position> {
  let { seq, state } = START;
  for (let end = bytes.indexOf(10, offset) + 1; end > 0; offset = end, end = bytes.indexOf(10, end) + 1) {
    let line: Checkpoint | Change;
    try {
      line = JSON.parse(bytes.toString("utf8", offset, end));
    } catch {
      if (end === bytes.length) return;
      throw new Error(`it is damaged at byte ${offset}`);
    }
    if ("checkpoint" in line) {
      if (line.format !== FORMAT) throw new Error(`it has format ${line.format}, which needs a newer pi-goalctl`);
      ({ checkpoint: seq, state } = line);
      yield { seq, state, change: {}, end };
    } else {
      if (offset === 0) throw new Error("it does not begin with a checkpoint");
      seq = line.n ?? seq;
      state = applyPatch(state, line.p);
      yield { seq, state, change: line, end };
    }
  }
}
