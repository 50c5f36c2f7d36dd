import type { ExtensionUIContext, Theme } from "../pi/api.ts";
import { Editor, getSelectListTheme, matchesKey, type TUI, truncateToWidth, wrapTextWithAnsi } from "../pi/tui.ts";

const OPTIONS = { overlay: true, overlayOptions: { width: "100%", anchor: "center" } } as const;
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

interface Page {
  title: string;
  text: string;
  hint: string;
  colourOf?(line: string): Parameters<Theme["fg"]>[0];
}

/** Shows text that can be scrolled. True if it was closed with Enter. */
function page(ui: ExtensionUIContext, { title, text, hint, colourOf }: Page): Promise<boolean> {
  return ui.custom<boolean>((tui, theme, _keys, done) => {
    const height = (): number => Math.max(3, tui.terminal.rows - FRAME_ROWS);
    const wrap = (width: number): string[] =>
      text.split("\n").flatMap((line) => {
        const rows = wrapTextWithAnsi(line.replaceAll("\t", "  "), width - FRAME_COLUMNS);
        return colourOf ? rows.map((row) => theme.fg(colourOf(line), row)) : rows;
      });
    let wrapped = { width: 0, rows: [""] };
    let top = 0;
    return {
      render(width) {
        if (width !== wrapped.width) wrapped = { width, rows: wrap(width) };
        const { rows } = wrapped;
        top = Math.max(0, Math.min(top, rows.length - height()));
        const scroll = rows.length > height() ? ` · ↑↓ space b scroll (${top + height()}/${rows.length})` : "";
        return framed(theme, width, title, rows.slice(top, top + height()), hint + scroll);
      },
      handleInput(data) {
        const is = (...keys: Parameters<typeof matchesKey>[1][]): boolean => keys.some((key) => matchesKey(data, key));
        if (is("enter", "escape", "q")) done(is("enter"));
        top += Number(is("down")) - Number(is("up"));
        top += height() * (Number(is("space", "pageDown")) - Number(is("b", "pageUp")));
        tui.requestRender();
      },
      invalidate() {},
    };
  }, OPTIONS);
}

export function reviewInOverlay(ui: ExtensionUIContext, title: string, text: string): Promise<boolean> {
  return page(ui, { title, text, hint: "enter save · esc cancel" });
}

export async function showPatchInOverlay(ui: ExtensionUIContext, title: string, patch: string): Promise<void> {
  const colourOf: Page["colourOf"] = (line) => {
    if (line.startsWith("diff ")) return "accent";
    return line.startsWith("+") ? "toolDiffAdded" : line.startsWith("-") ? "toolDiffRemoved" : "toolDiffContext";
  };
  await page(ui, { title, text: patch, hint: "esc close", colourOf });
}
