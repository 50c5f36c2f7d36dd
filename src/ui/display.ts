// The footer status and the widget.

import { isActive } from "../goal/state.ts";
import { type ExtensionContext, modeOf } from "../pi/api.ts";
import { editorHasFocus, matchesKey, truncateToWidth } from "../pi/tui.ts";
import type { Goal, Running, Worker } from "../protocol/types.ts";
import { budgetOf, criterionLines, describeRunningWork, describeWorker, stagesOf, stateOf } from "../text/describe.ts";
import { describeTask, isAwaitingApproval, tasksOf, tasksWorthShowing, whyOf } from "../text/describe-tasks.ts";
import { oneLine } from "../text/strings.ts";
import type { Controller } from "./context.ts";
import { ownWords } from "./own-words.ts";
import { PLAN_QUESTION, planTeller } from "./plan.ts";

const KEY = "goal";
/** Changes come in bursts, and drawing must not lengthen the gap between attempts. */
const REDRAW_MS = 50;
const CLOCK_MS = 1000;
const MOST_CRITERIA = 6;
const MOST_WORKERS = 3;
const MOST_TASKS = 5;
/** Where there are tasks, they take most of the room. */
const MOST_BESIDE_TASKS = 2;
const TASK_COLOURS = {
  active: "accent",
  blocked: "error",
  pending: "muted",
  complete: "success",
  skipped: "muted",
} as const;
const COLOURS = { met: "success", unmet: "error", unknown: "warning", none: "muted" } as const;

type Line = [colour: "accent" | "muted" | (typeof COLOURS)[keyof typeof COLOURS], text: string];

function taskLines(goal: Goal): Line[] {
  const tasks = tasksOf(goal);
  const shown = tasksWorthShowing(tasks, MOST_TASKS).flatMap((task): Line[] => [
    [TASK_COLOURS[task.state], `  ${describeTask(task, goal.usage.estimated)}`],
    ["muted", `    ${whyOf(task, 300)}`],
  ]);
  const more = tasks.length - MOST_TASKS;
  return [...shown, ["muted", more > 0 ? `  and ${more} more: /goal status` : ""]];
}

function widgetLines(goal: Goal, workers: Worker[], running: Running | null): Line[] {
  const hasTasks = tasksOf(goal).length > 0;
  const most = hasTasks ? MOST_BESIDE_TASKS : MOST_CRITERIA;
  // The findings on one task would read as the whole backlog's.
  const all = criterionLines(goal.mode === "backlog" && goal.verdict?.stage ? { ...goal, verdict: null } : goal);
  const ranked =
    all.length > most ? all.toSorted((a, b) => Number(a.state === "met") - Number(b.state === "met")) : all;
  const shown = ranked.slice(0, most);
  const note = isAwaitingApproval(goal) ? PLAN_QUESTION : (goal.reason?.message ?? goal.waitingFor?.note ?? "");
  const colour = goal.status === "active" ? "muted" : goal.status === "complete" ? "success" : "warning";
  const lines: Line[] = [
    ["accent", `◆ ${oneLine(ownWords(goal.objective), 300)}`],
    ...shown.map(({ state, text }): Line => [COLOURS[state], `  ${text}`]),
    ["muted", all.length > shown.length ? `  and ${all.length - shown.length} more: /goal status` : ""],
    ["muted", goal.stages ? `  ${stagesOf(goal)}` : ""],
    [colour, `  ${stateOf(goal)} · ${budgetOf(goal)}`],
    [colour, `  ${oneLine(note, 300)}`],
    ["muted", running ? `  ▸ ${describeRunningWork(running)}` : ""],
    // Last, since Pi cuts the end of a long widget for an RPC host.
    ...taskLines(goal),
    ...workers.slice(0, hasTasks ? 0 : MOST_WORKERS).map((worker): Line => ["muted", `  ${describeWorker(worker)}`]),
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
  let running: Running | null = null;
  let screen: object | undefined;
  let redraw: NodeJS.Timeout | undefined;
  let clock: NodeJS.Timeout | undefined;

  const draw = (goal: Goal | null): void => {
    redraw = undefined;
    clearTimeout(clock);
    const lines = goal ? widgetLines(goal, workers.live(), running) : [];
    const showsTime = goal?.limits.deadline || goal?.waitingFor || running;
    if (goal && isTerminal && showsTime) clock = setTimeout(schedule, CLOCK_MS).unref();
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
  const tellPlan = planTeller(call, ui, ledger.view());
  const unsubscribe = ledger.subscribe((notification) => {
    if (notification.method === "goal/updated" && isTerminal) tellPlan(notification.params.goal);
    if (notification.method === "goal/progress") running = notification.params.running ?? null;
    if (!isActive(ledger.goal)) running = null;
    schedule();
  });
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
