// Goal, criteria, budget, review: in an overlay on a terminal, and in Pi's plain dialogs elsewhere.
import { type ExtensionContext, modeOf } from "../pi/api.ts";
import type { CriterionSpec, GoalSpec, LimitsSpec } from "../protocol/types.ts";
import { limitsFrom } from "../text/options.ts";
import { stripControls } from "../text/strings.ts";
import { visible } from "./draft.ts";
import { askInOverlay, reviewInOverlay } from "./overlay.ts";

const MOST_CRITERIA = 200;

/** undefined cancels the wizard. */
type Ask = (title: string, prefill: string) => Promise<string | undefined>;

/** What the answers so far would come to, with the settings. */
interface Preview {
  budgetOf(spec: GoalSpec): number | null;
  promptOf(spec: GoalSpec): string;
}

async function askCriteria(ask: Ask, drafted: GoalSpec["criteria"] = []): Promise<CriterionSpec[] | undefined> {
  const earlier = drafted.map((given): CriterionSpec => (typeof given === "string" ? { text: given } : given));
  const criteria: CriterionSpec[] = [];
  while (criteria.length < MOST_CRITERIA) {
    const old = earlier.shift();
    const number = criteria.length + 1;
    const ifEmpty = old ? "drops it" : "ends the list";
    const text = await ask(`Criterion ${number}: what must be true? Empty ${ifEmpty}.`, stripControls(old?.text ?? ""));
    if (text === undefined) return undefined;
    if (!text && !old) break;
    if (!text) continue;
    const shown = visible(old?.check ?? "");
    const answer = await ask(`Check ${number}: a shell command that exits 0 when it is met. Empty for none.`, shown);
    if (answer === undefined) return undefined;
    const check = answer === shown ? old?.check : answer;
    // A criterion's other options are those of its check.
    criteria.push(check ? { ...old, text, check } : { ...(old?.id && { id: old.id }), text });
  }
  return criteria;
}

/** The limit that was changed, if one was. */
async function askBudget(ask: Ask, current: number | null): Promise<LimitsSpec | undefined> {
  const shown = String(current ?? "none");
  let cost = await ask("Budget: how many US dollars may it spend? Type none for no limit.", shown);
  while (cost !== undefined) {
    try {
      return cost === shown || cost === "" ? {} : limitsFrom({ cost }).limits;
    } catch {
      cost = await ask("Budget: give US dollars such as 5 or 0.50, or none.", cost);
    }
  }
  return undefined;
}

/** Starts from `draft`, and keeps what it does not ask about. undefined if it was cancelled. */
export async function runWizard(
  ctx: ExtensionContext,
  draft: GoalSpec | undefined,
  { budgetOf, promptOf }: Preview,
): Promise<GoalSpec | undefined> {
  const { ui } = ctx;
  const isTerminal = modeOf(ctx) === "tui";
  const steps = isTerminal ? 4 : 3;
  const askInStep =
    (step: number): Ask =>
    async (question, prefill) => {
      const title = `${step}/${steps} ${question}`;
      return (await (isTerminal ? askInOverlay(ui, title, prefill) : ui.editor(title, prefill)))?.trim();
    };

  const objective = await askInStep(1)("Goal: what should be achieved?", stripControls(draft?.objective ?? ""));
  if (!objective) return undefined;
  const criteria = await askCriteria(askInStep(2), draft?.criteria);
  if (!criteria) return undefined;
  const spec = { ...draft, objective, criteria };
  // A program that answers the wizard over RPC knows only the other questions.
  const budget = isTerminal ? await askBudget(askInStep(3), budgetOf(spec)) : {};
  if (!budget) return undefined;
  if ("costUsd" in budget) spec.limits = { ...spec.limits, ...budget };

  const title = `${steps}/${steps} Review: save this prompt for the workers?`;
  const text = stripControls(promptOf(spec));
  return (await (isTerminal ? reviewInOverlay(ui, title, text) : ui.confirm(title, text))) ? spec : undefined;
}
