import { type ExtensionAPI, MESSAGE_TYPE, textOf } from "../pi/api.ts";
import { Text, truncateToWidth } from "../pi/tui.ts";
import { oneLine, stripControls } from "../text/strings.ts";

const CHIP_CHARS = 300;

/** Shows each message to the model as one line, until the user expands it. */
export function registerChips(pi: ExtensionAPI): void {
  pi.registerMessageRenderer(MESSAGE_TYPE, ({ content, details }, { expanded }, theme) => {
    const text = textOf(content);
    const label = theme.fg("accent", "◆ goal");
    if (expanded) return new Text(`${label}\n${theme.fg("muted", stripControls(text))}`, 1, 0);
    const summary = typeof details === "string" && details ? details : text;
    const line = ` ${label} ${theme.fg("muted", oneLine(summary, CHIP_CHARS))}`;
    return { render: (width) => [truncateToWidth(line, width, "…")], invalidate() {} };
  });
}
