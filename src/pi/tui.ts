// As in api.ts, the old package names resolve on both lines.
export { getSelectListTheme } from "@mariozechner/pi-coding-agent";
export { Editor, matchesKey, Text, type TUI, truncateToWidth, wrapTextWithAnsi } from "@mariozechner/pi-tui";
