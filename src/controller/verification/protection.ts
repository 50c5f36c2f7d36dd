import type { GoalEvent } from "../../goal/events.ts";
import type { GoalState } from "../../goal/state.ts";
import type { Finding } from "../../protocol/types.ts";
import { EVIDENCE_CHARS, truncate } from "../../text/strings.ts";
import type { ControllerContext } from "../context.ts";
import { workspaceOf } from "../context.ts";
import type { Fingerprints } from "../ports/workspace.ts";

const noted = (protection: GoalState["protection"]): GoalEvent[] => [{ type: "protectionNoted", protection }];

const keepPrints = ({ ledger }: ControllerContext, prints: Fingerprints): string =>
  ledger.putBlob("files.json", JSON.stringify(prints));

/** Notes how the files that the goal protects stand now. One that it protected already keeps its baseline. */
export async function protect(context: ControllerContext, goal: GoalState): Promise<GoalEvent[]> {
  if (goal.spec.protect.length === 0) return noted(null);
  const { files } = context.ports;
  const place = workspaceOf(context, goal);
  const baseline = await files.fingerprints(place, await files.matching(place, goal.spec.protect));
  const earlier: Fingerprints = goal.protection ? JSON.parse(context.ledger.getBlob(goal.protection.baselineFile)) : {};
  for (const [path, print] of Object.entries(earlier)) if (path in baseline) baseline[path] = print;
  return noted({
    baselineFile: keepPrints(context, present(baseline)),
    atStopFile: goal.protection?.atStopFile ?? null,
  });
}

function present(prints: Fingerprints): Fingerprints {
  return Object.fromEntries(Object.entries(prints).filter(([, { content }]) => content));
}

async function compare(
  context: ControllerContext,
  goal: GoalState,
  baselineFile: string,
): Promise<{ baseline: Fingerprints; changed: [string, Fingerprints[string]][] }> {
  const baseline: Fingerprints = JSON.parse(context.ledger.getBlob(baselineFile));
  const now = await context.ports.files.fingerprints(workspaceOf(context, goal), Object.keys(baseline), baseline);
  return {
    baseline,
    changed: Object.entries(now).filter(([path, { content }]) => content !== baseline[path]?.content),
  };
}

export async function protectionFindings(context: ControllerContext, goal: GoalState): Promise<Finding[]> {
  if (!goal.protection) return [];
  const { changed } = await compare(context, goal, goal.protection.baselineFile);
  if (changed.length === 0)
    return [{ id: "protect", state: "met", by: "protect", evidence: "No protected file changed." }];
  const names = changed.map(([path, { content }]) => `${path} was ${content ? "changed" : "deleted"}`).join("\n");
  const evidence = truncate(`Protected files must be put back as they were:\n${names}`, EVIDENCE_CHARS, 1);
  return [{ id: "protect", state: "unmet", by: "protect", evidence }];
}

/** Notes what the work had changed by `stoppedAt`, so that a pause does not excuse it. */
export async function protectionAtStop(
  context: ControllerContext,
  goal: GoalState,
  stoppedAt: number,
): Promise<GoalEvent[]> {
  if (!goal.protection) return [];
  const { changed } = await compare(context, goal, goal.protection.baselineFile);
  const byTheWork = changed.filter(([, { changedAt }]) => changedAt <= stoppedAt);
  return noted({ ...goal.protection, atStopFile: keepPrints(context, Object.fromEntries(byTheWork)) });
}

/** Accepts what was edited while the goal was stopped. */
export async function protectionAtResume(context: ControllerContext, goal: GoalState): Promise<GoalEvent[]> {
  if (!goal.protection) return [];
  const { baselineFile, atStopFile } = goal.protection;
  const { baseline, changed } = await compare(context, goal, baselineFile);
  const atStop: Fingerprints | undefined = atStopFile ? JSON.parse(context.ledger.getBlob(atStopFile)) : undefined;
  const edits = changed.filter(([path, { content, changedAt }]) =>
    atStop ? content !== atStop[path]?.content : changedAt > goal.statusChangedAt,
  );
  if (edits.length === 0) return noted({ baselineFile, atStopFile: null });
  const accepted = present({ ...baseline, ...Object.fromEntries(edits) });
  return noted({ baselineFile: keepPrints(context, accepted), atStopFile: null });
}
