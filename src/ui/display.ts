// The footer status and the widget.

import { type ExtensionContext, modeOf } from "../pi/api.ts";
import { editorHasFocus, matchesKey, truncateToWidth } from "../pi/tui.ts";
import type { Goal, Worker } from "../protocol/types.ts";
import { budgetOf, criterionLines, describeWorker, stagesOf, stateOf } from "../text/describe.ts";
import { oneLine } from "../text/strings.ts";
import type { Controller } from "./context.ts";

const KEY = "goal";
/** Changes come in bursts, and drawing must not lengthen the gap between attempts. */
const REDRAW_MS = 50;
const CLOCK_MS = 1000;
const MOST_CRITERIA = 6;
const MOST_WORKERS = 3;
const COLOURS = { met: "success", unmet: "error", unknown: "warning", none: "muted" } as const;

type Line = [colour: "accent" | "muted" | (typeof COLOURS)[keyof typeof COLOURS], text: string];

function widgetLines(goal: Goal, workers: Worker[]): Line[] {
  const all = criterionLines(goal);
  const ranked =
    all.length > MOST_CRITERIA ? all.toSorted((a, b) => Number(a.state === "met") - Number(b.state === "met")) : all;
  const shown = ranked.slice(0, MOST_CRITERIA);
  const colour = goal.status === "active" ? "muted" : goal.status === "complete" ? "success" : "warning";
  const lines: Line[] = [
    ["accent", `◆ ${oneLine(goal.objective, 300)}`],
    ...shown.map(({ state, text }): Line => [COLOURS[state], `  ${text}`]),
    ["muted", all.length > shown.length ? `  and ${all.length - shown.length} more: /goal status` : ""],
    ["muted", goal.stages ? `  ${stagesOf(goal)}` : ""],
    [colour, `  ${stateOf(goal)} · ${budgetOf(goal)}`],
    [colour, `  ${oneLine(goal.reason?.message ?? goal.waitingFor?.note ?? "", 300)}`],
    ...workers.slice(0, MOST_WORKERS).map((worker): Line => ["muted", `  ${describeWorker(worker)}`]),
  ];
  return lines.filter(([, text]) => text.trim());
}

/** Keeps the goal on display. Returns the way to stop. */
export function showGoal({ engine, call }: Controller, ctx: ExtensionContext): () => void {
  if (!ctx.hasUI) return () => {};
  const { ui } = ctx;
  const { ledger, workers } = engine;
  const isTerminal = modeOf(ctx) === "tui";
  let shown = "[]";
  let screen: object | undefined;
  let redraw: NodeJS.Timeout | undefined;
  let clock: NodeJS.Timeout | undefined;

  const draw = (goal: Goal | null): void => {
    redraw = undefined;
    clearTimeout(clock);
    const lines = goal ? widgetLines(goal, workers.live()) : [];
    if (goal && isTerminal && (goal.limits.deadline || goal.waitingFor)) clock = setTimeout(schedule, CLOCK_MS).unref();
    if (JSON.stringify(lines) === shown) return;
    shown = JSON.stringify(lines);
    ui.setStatus(KEY, goal ? `goal: ${stateOf(goal)}` : undefined);
    if (!goal || !isTerminal) ui.setWidget(KEY, goal ? lines.map(([, text]) => text) : undefined);
    else
      ui.setWidget(KEY, (tui, theme) => {
        screen = tui;
        return {
          render: (width) => lines.map(([colour, text]) => truncateToWidth(` ${theme.fg(colour, text)}`, width, "…")),
          invalidate() {},
        };
      });
  };
  const schedule = (): void => {
    redraw ??= setTimeout(() => draw(ledger.view()), REDRAW_MS);
  };
  const unsubscribe = ledger.subscribe(schedule);
  draw(ledger.view());

  // Pi's own Esc only aborts a run, and there is none during a verification.
  const stopListening = ui.onTerminalInput((data) => {
    if (
      matchesKey(data, "escape") &&
      ledger.goal?.activity === "verifying" &&
      ctx.isIdle() &&
      !ui.getEditorText() &&
      editorHasFocus(screen)
    ) {
      call("goal/pause", {}).catch(() => {});
    }
    return undefined;
  });

  return () => {
    unsubscribe();
    stopListening();
    clearTimeout(redraw);
    draw(null);
  };
}
