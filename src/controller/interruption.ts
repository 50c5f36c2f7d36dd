import type { Fault } from "../goal/faults.ts";
import type { Reason } from "../protocol/types.ts";

export type Interruption =
  /** The goal must stop. */
  | { kind: "stop"; reason: Reason }
  /** A limit refused a request. */
  | { kind: "limit"; reason: Reason }
  /** The model asked to sleep. */
  | { kind: "waiting"; seconds: number; note: string | null }
  | ({ kind: "fault" } & Fault)
  /** A worker crashed or stalled. */
  | { kind: "failed"; error: string }
  /** The stages changed, so the next step is another. */
  | { kind: "replanned" }
  /** The main agent stalled. */
  | { kind: "stalled" };

/** Thrown from anywhere in a step that cannot go on. The loop decides what follows. */
export class StepInterrupted extends Error {
  override readonly cause: Interruption;

  constructor(cause: Interruption) {
    super(cause.kind);
    this.cause = cause;
  }

  static stop(code: Reason["code"], message: string): StepInterrupted {
    return new StepInterrupted({ kind: "stop", reason: { code, message } });
  }
}
