import type { Asker, DialogDesk } from "../pi/dialogs.ts";
import type { DialogAnswer, Question } from "../protocol/types.ts";
import { stripControls } from "../text/strings.ts";

/** Asks the parent's user or host. Where there is none, Pi declines. */
export function forward(desk: DialogDesk, question: Question, asker: Asker): Promise<DialogAnswer> {
  const { title, message } = question;
  return desk.ask({ ...question, title: stripControls(title), message: message && stripControls(message) }, asker);
}
