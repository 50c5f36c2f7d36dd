import type { ExtensionUIContext, Theme } from "../pi/api.ts";
import { Editor, getSelectListTheme, matchesKey, type TUI, truncateToWidth, wrapTextWithAnsi } from "../pi/tui.ts";

const OPTIONS = { overlay: true, overlayOptions: { width: "90%", anchor: "center" } } as const;
const FRAME_COLUMNS = 4;
const FRAME_ROWS = 10;

function framed(theme: Theme, width: number, title: string, body: string[], hint: string): string[] {
  const inner = Math.max(1, width - FRAME_COLUMNS);
  const edge = (text: string): string => theme.fg("border", text);
  const rows = [...wrapTextWithAnsi(theme.fg("accent", title), inner), ...body, theme.fg("dim", hint)];
  const rule = "─".repeat(inner + 2);
  return [
    edge(`╭${rule}╮`),
    ...rows.map((row) => `${edge("│")} ${truncateToWidth(row, inner, "…", true)} ${edge("│")}`),
    edge(`╰${rule}╯`),
  ];
}

export function askInOverlay(ui: ExtensionUIContext, title: string, prefill: string): Promise<string | undefined> {
  return ui.custom<string | undefined>((tui, theme, _keys, done) => {
    const editor = new Editor(tui as unknown as TUI, {
      borderColor: (text) => theme.fg("borderMuted", text),
      selectList: getSelectListTheme(),
    });
    editor.setText(prefill);
    editor.focused = true;
    editor.onSubmit = done;
    return {
      render: (width) =>
        framed(
          theme,
          width,
          title,
          editor.render(width - FRAME_COLUMNS),
          "enter next · shift+enter new line · esc cancel",
        ),
      handleInput(data) {
        if (matchesKey(data, "escape")) done(undefined);
        else editor.handleInput(data);
        tui.requestRender();
      },
      invalidate: () => editor.invalidate(),
    };
  }, OPTIONS);
}

export function reviewInOverlay(ui: ExtensionUIContext, title: string, text: string): Promise<boolean> {
  return ui.custom<boolean>((tui, theme, _keys, done) => {
    let top = 0;
    return {
      render(width) {
        const lines = wrapTextWithAnsi(text.replaceAll("\t", "  "), width - FRAME_COLUMNS);
        const height = Math.max(3, tui.terminal.rows - FRAME_ROWS);
        top = Math.max(0, Math.min(top, lines.length - height));
        const hint = `enter save · esc cancel${lines.length > height ? ` · ↑↓ scroll (${top + height}/${lines.length})` : ""}`;
        return framed(theme, width, title, lines.slice(top, top + height), hint);
      },
      handleInput(data) {
        if (matchesKey(data, "enter") || matchesKey(data, "escape")) done(matchesKey(data, "enter"));
        top += Number(matchesKey(data, "down")) - Number(matchesKey(data, "up"));
        tui.requestRender();
      },
      invalidate() {},
    };
  }, OPTIONS);
}
