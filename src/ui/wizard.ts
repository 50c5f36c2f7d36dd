// Goal, criteria, review: in an overlay on a terminal, and in Pi's plain dialogs elsewhere.
import { type ExtensionContext, modeOf } from "../pi/api.ts";
import type { CriterionSpec, GoalSpec } from "../protocol/types.ts";
import { stripControls } from "../text/strings.ts";
import { visible } from "./draft.ts";
import { askInOverlay, reviewInOverlay } from "./overlay.ts";

const MOST_CRITERIA = 200;

interface Screens {
  /** undefined cancels the wizard. */
  ask(title: string, prefill: string): Promise<string | undefined>;
  review(title: string, text: string): Promise<boolean>;
}

function screensOf(ctx: ExtensionContext): Screens {
  const { ui } = ctx;
  return modeOf(ctx) === "tui"
    ? {
        ask: (title, prefill) => askInOverlay(ui, title, prefill),
        review: (title, text) => reviewInOverlay(ui, title, text),
      }
    : { ask: (title, prefill) => ui.editor(title, prefill), review: (title, text) => ui.confirm(title, text) };
}

/** Starts from `draft`, and keeps what it does not ask about. undefined if it was cancelled. */
export async function runWizard(
  ctx: ExtensionContext,
  draft: GoalSpec | undefined,
  promptOf: (spec: GoalSpec) => string,
): Promise<GoalSpec | undefined> {
  const { ask, review } = screensOf(ctx);
  const objective = (await ask("1/3 Goal: what should be achieved?", stripControls(draft?.objective ?? "")))?.trim();
  if (!objective) return undefined;

  const earlier = (draft?.criteria ?? []).map(
    (criterion): CriterionSpec => (typeof criterion === "string" ? { text: criterion } : criterion),
  );
  const criteria: CriterionSpec[] = [];
  while (criteria.length < MOST_CRITERIA) {
    const old = earlier.shift();
    const number = criteria.length + 1;
    const text = (
      await ask(
        `2/3 Criterion ${number}: what must be true? Empty ${old ? "drops it" : "ends the list"}.`,
        stripControls(old?.text ?? ""),
      )
    )?.trim();
    if (text === undefined) return undefined;
    if (!text && !old) break;
    if (!text) continue;
    const shown = visible(old?.check ?? "");
    const answer = (
      await ask(`2/3 Check ${number}: a shell command that exits 0 when it is met. Empty for none.`, shown)
    )?.trim();
    if (answer === undefined) return undefined;
    const { check: _, timeoutSec, ...kept } = old ?? {};
    const check = answer === shown ? old?.check : answer;
    criteria.push({ ...kept, text, ...(check && { check, ...(timeoutSec && { timeoutSec }) }) });
  }

  const spec = { ...draft, objective, criteria };
  return (await review("3/3 Review: save this prompt for the workers?", stripControls(promptOf(spec))))
    ? spec
    : undefined;
}
