// The journal's lines, and how to read them back.
import { EMPTY_SESSION, type SessionState } from "../goal/state.ts";
import type { NumberedEvent, Worker } from "../protocol/types.ts";
import { FORMAT, migrated } from "./migrations.ts";
import { applyPatch, type Patch } from "./patch.ts";

/** The journal holds something that no release wrote. */
export class DamagedJournal extends Error {}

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
  /** In today's format, whatever `format` the line has. */
  state: SessionState;
  format: number;
  change: Change;
  /** The byte after this line. */
  end: number;
}

export const START: Position = { seq: 0, state: EMPTY_SESSION, format: FORMAT, change: {}, end: 0 };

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

/**
 * The state after each line of `bytes`, which begin with the checkpoint at byte `start` of the journal.
 * A torn last line was never acknowledged, and is left out.
 */
export function* replay(bytes: Buffer, start = 0): Generator<Position> {
  // Each patch applies to the state in the format of the checkpoint before it.
  let { seq, state, format } = START;
  for (let offset = 0, end = bytes.indexOf(10) + 1; end > 0; offset = end, end = bytes.indexOf(10, end) + 1) {
    const line = parseLine(bytes.toString("utf8", offset, end));
    if (!line && end === bytes.length) return;
    if (!line || (offset === 0 && !("checkpoint" in line))) throw damagedAt(start + offset);
    if ("checkpoint" in line) {
      if (line.format > FORMAT) throw new Error(`it has format ${line.format}, which needs a newer pi-goalctl`);
      if (!(line.format >= 1 && line.state)) throw damagedAt(start + offset);
      ({ checkpoint: seq, state, format } = line);
    } else {
      seq = line.n ?? seq;
      state = applyPatch(state, line.p);
    }
    yield { seq, state: migrated(state, format), format, change: "checkpoint" in line ? {} : line, end: start + end };
  }
}

function damagedAt(byte: number): DamagedJournal {
  return new DamagedJournal(`it is damaged at byte ${byte}`);
}

function parseLine(text: string): Checkpoint | Change | undefined {
  try {
    return text.startsWith("{") ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

/** The highest seq that can still be read from a damaged journal. */
export function highestSeqIn(bytes: Buffer): number {
  const numbers = bytes.toString("latin1").matchAll(/^\{"(?:n|checkpoint)":(\d{1,15})/gm);
  return [...numbers].reduce((highest, [, seq]) => Math.max(highest, Number(seq)), 0);
}
