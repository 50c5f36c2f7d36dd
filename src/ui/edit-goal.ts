// /goal edit: with options, or with the whole spec in an editor.
import { isDeepStrictEqual } from "node:util";
import { messageOf } from "../protocol/errors.ts";
import type { Criterion, CriterionSpec, Goal, GoalSpec } from "../protocol/types.ts";
import { givenSpec } from "../text/given-spec.ts";
import { parseJsonFile } from "../text/json-file.ts";
import { SPEC_OPTIONS } from "../text/option-table.ts";
import { addedTo, checkCriterion, HIDDEN_CHECK_TEXT, UsageError } from "../text/options.ts";
import { oneLine } from "../text/strings.ts";
import { HIDDEN_CHARACTERS, hexOf } from "../text/visible.ts";
import type { CommandContext } from "./context.ts";
import { confirmInTerminal, isTerminal } from "./dialogs.ts";
import { OWN_OPTIONS } from "./names.ts";
import { ownWords } from "./own-words.ts";
import { withSkill } from "./skills.ts";
import { bothObjectives, placeOf } from "./start-goal.ts";
import { type Arguments, parseArguments } from "./typing/arguments.ts";

type Change = Partial<GoalSpec>;

/** Pi's editor opens at the end of the text, so what is edited most comes last. */
const EDITABLE = [
  "evaluator",
  "worker",
  "pipeline",
  "limits",
  "allowTestChanges",
  "commitMessage",
  "onStop",
  "protect",
  "objective",
  "criteria",
] as const;

/** A text that was made from a check follows that check, and never shows a hidden one. */
function withFittingText(criterion: string | CriterionSpec, earlier: Criterion[]): string | CriterionSpec {
  if (typeof criterion === "string" || !criterion.check) return criterion;
  const { text, check, hidden } = criterion;
  if (!earlier.some((old) => old.check && checkCriterion(old.check).text === text)) return criterion;
  return { ...criterion, text: hidden ? HIDDEN_CHECK_TEXT : checkCriterion(check).text };
}

/** Only what differs, so that a model that follows the session's is not pinned by an edit of something else. */
export function changeIn(edited: string, goal: Goal): Change {
  if (!/^\s*[{"]|"objective"\s*:/.test(edited)) return { objective: edited };
  const spec = { criteria: [], protect: [], ...parseJsonFile("GoalFile", "The goal", edited) };
  const dropped = EDITABLE.find((key) => goal[key] !== undefined && spec[key] === undefined);
  if (dropped) throw new UsageError(`"${dropped}" can be changed, but not taken away.`);
  const criteria = spec.criteria.map((criterion) => withFittingText(criterion, goal.criteria));
  const fields = Object.entries({ ...spec, criteria });
  return Object.fromEntries(fields.filter(([key, value]) => !isDeepStrictEqual(value, goal[key as keyof Goal])));
}

function editableText(goal: Goal): string {
  const json = JSON.stringify(Object.fromEntries(EDITABLE.map((key) => [key, goal[key]])), null, 2);
  return json.replace(HIDDEN_CHARACTERS, (character) => `\\u${hexOf(character)}`);
}

async function update({ call }: CommandContext, goal: Goal, { mode, ...change }: Change): Promise<string> {
  if (mode && mode !== goal.mode) throw new UsageError("A goal's mode cannot change. Start a new goal.");
  if (Object.keys(change).length === 0) return "The goal is unchanged.";
  const updated = (await call("goal/update", { ...change, goalId: goal.id, ifRevision: goal.revision })).goal;
  const criteria = updated.criteria.map(({ id, text }) => `${id} ${oneLine(text, 100)}`).join(", ") || "none";
  return [
    "Goal updated.",
    change.objective && `Its objective was: ${oneLine(ownWords(goal.objective), 1000)}`,
    change.criteria && `Its criteria: ${criteria}. To drop one: /goal edit --remove <id>`,
  ]
    .filter(Boolean)
    .join(" ");
}

async function editInEditor(context: CommandContext, goal: Goal): Promise<string> {
  if (!context.hasUI) throw new UsageError("Give the new objective or an option.");
  let edited = await context.ui.editor("Edit the goal", editableText(goal));
  while (edited?.trim()) {
    try {
      return await update(context, goal, changeIn(edited, goal));
    } catch (error) {
      if (!isTerminal(context)) throw error;
      // A missing comma must not cost the person their edits.
      edited = await context.ui.editor(oneLine(messageOf(error), 300), edited);
    }
  }
  return "The goal is unchanged.";
}

/** The ids of the criteria to drop. A new check may be meant to mend an old one. undefined if the person cancels. */
async function idsToDrop(context: CommandContext, goal: Goal, { options }: Arguments): Promise<string[] | undefined> {
  const unknown = options.remove?.find((id) => !goal.criteria.some((criterion) => criterion.id === id));
  if (unknown) throw new UsageError(`The goal has no criterion ${JSON.stringify(unknown)}. /goal status lists them.`);
  const checked = goal.criteria.filter(({ check }) => check);
  if (options.remove || !options.check || checked.length === 0 || !isTerminal(context)) return options.remove ?? [];
  const choices = new Map<string, string[]>([["Add it", []]]);
  for (const { id, check = "" } of checked) choices.set(`Replace ${oneLine(`${id}: ${check}`, 100)}`, [id]);
  const choice = await context.ui.select("Add this check, or replace one?", [...choices.keys()]);
  return choices.get(choice ?? "");
}

export async function editGoal(context: CommandContext, rest: string, goal: Goal): Promise<string> {
  if (!rest) return editInEditor(context, goal);
  const typed = parseArguments(rest, [...SPEC_OPTIONS, ...OWN_OPTIONS.edit], false);
  const given = givenSpec(withSkill(context.pi, typed.text), typed.options, placeOf(context));
  // "edit config.ts to use the environment" may be a new goal.
  const mayBeSentence = /^\p{Ll}/u.test(typed.text);
  if (
    mayBeSentence &&
    !(await confirmInTerminal(context, "Change the objective?", bothObjectives(goal.objective, typed.text)))
  )
    return "The goal is unchanged.";
  const dropped = await idsToDrop(context, goal, typed);
  if (!dropped) return "The goal is unchanged.";
  const criteria = goal.criteria.filter(({ id }) => !dropped.includes(id));
  const added = addedTo({ criteria, protect: goal.protect }, given);
  return update(context, goal, { ...(dropped.length > 0 && { criteria }), ...added });
}
