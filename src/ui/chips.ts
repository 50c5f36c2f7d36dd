import { type ExtensionAPI, MESSAGE_TYPE, textOf } from "../pi/api.ts";
import { Text, truncateToWidth } from "../pi/tui.ts";
import { oneLine, stripControls } from "../text/strings.ts";

/** One line that stands for a message to the model. */
function chipOf(text: string): string {
  const first = oneLine(text.slice(0, 1000).split("\n")[0] ?? "", 300);
  const findings = [...text.matchAll(/^(\S+) is (unmet|unknown)[:,]/gm)].map(([, id, state]) => `${id} ${state}`);
  const quoted = /^<(?:objective|message)[-\d]*>\n(.*)/m.exec(text)?.[1];
  if (first.startsWith("Work toward")) return oneLine(quoted ?? first, 300);
  if (findings.length > 0) return oneLine(`verdict: ${findings.join(", ")}`, 300);
  return first.endsWith(":") && quoted ? oneLine(`${first} ${quoted}`, 300) : first;
}

export function registerChips(pi: ExtensionAPI): void {
  pi.registerMessageRenderer(MESSAGE_TYPE, ({ content }, { expanded }, theme) => {
    const text = textOf(content);
    const label = theme.fg("accent", "◆ goal");
    if (expanded) return new Text(`${label}\n${theme.fg("muted", stripControls(text))}`, 1, 0);
    const line = ` ${label} ${theme.fg("muted", chipOf(text))}`;
    return { render: (width) => [truncateToWidth(line, width, "…")], invalidate() {} };
  });
}
