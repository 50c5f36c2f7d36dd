// What a goal does outside the conversation: its workers and judges.
import type { Worker } from "../../protocol/types.ts";
import type { Editor } from "./editor.ts";
import { outputOf, ToolCalls } from "./tool-calls.ts";

export class WorkView {
  readonly #calls: ToolCalls;

  constructor(editor: Editor) {
    this.#calls = new ToolCalls(editor);
  }

  workerStarted({ id, role, attempt }: Worker): void {
    this.#calls.begin(id, { title: `${role}, attempt ${attempt}`, kind: "think" });
  }

  workerEnded({ id, state, output, error }: Worker): void {
    this.#calls.end(id, state === "completed", outputOf(error ?? output ?? ""));
  }

  workerOf(_sessionId: string): string | undefined {
    return undefined;
  }

  cutOff(): void {
    this.#calls.failAll();
  }
}
