import { type ExtensionAPI, MESSAGE_TYPE, textOf } from "../pi/api.ts";
import { Text, truncateToWidth } from "../pi/tui.ts";
import { oneLine, stripControls } from "../text/strings.ts";
import { ownWords } from "./own-words.ts";

const CHIP_CHARS = 300;

/** For a message that was stored with no summary: the words of the person's that it holds. */
function wordsWithin(text: string): string {
  return /^<(objective|message|idea)>\n(.*?)\n<\/\1>$/ms.exec(text)?.[2] ?? "a note to the model";
}

/** Shows each message to the model as one line, until the user expands it. */
export function registerChips(pi: ExtensionAPI): void {
  pi.registerMessageRenderer(MESSAGE_TYPE, ({ content, details }, { expanded }, theme) => {
    const text = textOf(content);
    const label = theme.fg("accent", "◆ goal");
    if (expanded) return new Text(`${label}\n${theme.fg("muted", stripControls(text))}`, 1, 0);
    const summary = ownWords(typeof details === "string" && details ? details : wordsWithin(text));
    const line = ` ${label} ${theme.fg("muted", oneLine(summary, CHIP_CHARS))}`;
    return { render: (width) => [truncateToWidth(line, width, "…")], invalidate() {} };
  });
}
