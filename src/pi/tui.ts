// As in api.ts, the old package names resolve on both lines.
export { getSelectListTheme } from "@mariozechner/pi-coding-agent";
export { Editor, matchesKey, Text, type TUI, truncateToWidth, wrapTextWithAnsi } from "@mariozechner/pi-tui";

/** False while a picker or a dialog is open. Pi has no public way to ask. */
export function editorHasFocus(tui: object | undefined): boolean {
  const focused = (tui as { focusedComponent?: object } | undefined)?.focusedComponent;
  return !focused || "getText" in focused;
}
