// Calls the person back to the terminal when a goal stops by itself, or asks.
import type { Goal, ReasonCode } from "../protocol/types.ts";
import { terminalNotification } from "../text/notification.ts";
import { oneLine } from "../text/strings.ts";
import { ownWords } from "./own-words.ts";

const STOPPED_BY_SOMEONE: ReasonCode[] = ["requested", "aborted", "interrupted", "worker_stopped", "manual"];

export class Notifier {
  readonly #write: (sequence: string) => void;
  #last: Goal | null;
  #commands = 0;

  constructor(goal: Goal | null, write: (sequence: string) => void) {
    this.#last = goal;
    this.#write = write;
  }

  /** A dialog that opens meanwhile is the command's own, and the person is there. */
  async during<T>(command: () => Promise<T>): Promise<T> {
    this.#commands++;
    try {
      return await command();
    } finally {
      this.#commands--;
    }
  }

  goalChanged(goal: Goal | null): void {
    const last = this.#last;
    this.#last = goal;
    if (!goal || last?.id !== goal.id || last.status !== "active") return;
    const { reason, status, waitingFor } = goal;
    const notify = (title: string, detail: string): void =>
      this.#write(terminalNotification(title, `${oneLine(ownWords(goal.objective), 60)}: ${detail}`, process.env));
    if (reason && !STOPPED_BY_SOMEONE.includes(reason.code))
      notify(reason.code === "needs_input" ? "Goal needs you" : `Goal ${status.replace("_", " ")}`, reason.message);
    else if (waitingFor?.kind === "dialog" && last.waitingFor?.kind !== "dialog" && this.#commands === 0)
      notify("Goal needs you", waitingFor.note ?? "A question is open.");
  }
}
