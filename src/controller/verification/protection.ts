import type { GoalEvent } from "../../goal/events.ts";
import type { GoalState } from "../../goal/state.ts";
import type { Finding } from "../../protocol/types.ts";
import { EVIDENCE_CHARS, truncate } from "../../text/strings.ts";
import type { ControllerContext } from "../context.ts";
import { workspaceOf } from "../context.ts";
import type { Fingerprints, Place } from "../ports/workspace.ts";
import { filesOf } from "../work/places.ts";
import { changedPaths } from "../work/trees.ts";
import { listOf } from "./signals/signal.ts";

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
  const added = Object.keys(baseline).filter((path) => !(path in earlier));
  return noted({
    baselineFile: keepPrints(context, present(baseline)),
    atStopFile: goal.protection?.atStopFile ?? null,
    tree: await treeWith(context, goal, added),
  });
}

/** The goal's protected files, but for `except`, as they stand in a task's tree, whose snapshot is `tree`. */
export async function protectionInTask(
  task: ControllerContext & Place,
  { protection }: GoalState,
  tree: string,
  except: string[],
): Promise<GoalState["protection"]> {
  if (!protection) return null;
  const paths = Object.keys(JSON.parse(task.ledger.getBlob(protection.baselineFile)));
  const prints = await task.ports.files.fingerprints(
    task,
    paths.filter((path) => !except.includes(path)),
  );
  return { baselineFile: keepPrints(task, present(prints)), atStopFile: null, tree };
}

/** The tree that holds the protected files as they must stay, with `paths` as they are now. */
async function treeWith(context: ControllerContext, goal: GoalState, paths: string[]): Promise<string | undefined> {
  const { trees, protection } = goal;
  if (!trees) return undefined;
  const { snapshots } = context.ports;
  const place = filesOf(context, goal);
  const isWorking = goal.attemptEndedAt === null;
  const now = isWorking ? (await snapshots.take(place)).tree : trees.latest;
  if (!protection) return now;
  const inside = paths.filter((path) => !path.startsWith("../"));
  return snapshots.overlay(place, protection.tree ?? trees.original, now, inside);
}

/** `git checkout` would lose a protected file's uncommitted edits, so a model is given a command that does not. */
async function wayBack(
  context: ControllerContext,
  goal: GoalState,
  paths: string[],
  now: string | undefined,
): Promise<string> {
  const tree = goal.protection?.tree ?? goal.trees?.original;
  if (!tree || !now) return "";
  const place = filesOf(context, goal);
  const differing = new Set(await changedPaths(context, place, tree, now));
  const inSnapshot = paths.filter((path) => differing.has(path));
  if (inSnapshot.length === 0) return "";
  const which = inSnapshot.length < paths.length ? listOf(inSnapshot) : "them";
  return `\nThis puts ${which} back: ${await context.ports.snapshots.restoreCommand(place, tree, inSnapshot)}`;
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

/** `tree` is a snapshot of the files as they are. */
export async function protectionFindings(
  context: ControllerContext,
  goal: GoalState,
  tree: string | undefined,
): Promise<Finding[]> {
  if (!goal.protection) return [];
  const { changed } = await compare(context, goal, goal.protection.baselineFile);
  if (changed.length === 0)
    return [{ id: "protect", state: "met", by: "protect", evidence: "No protected file changed." }];
  const names = changed.map(([path, { content }]) => `${path} was ${content ? "changed" : "deleted"}`).join("\n");
  const command = await wayBack(
    context,
    goal,
    changed.map(([path]) => path),
    tree,
  );
  const evidence =
    truncate(`Protected files must be put back as they were:\n${names}`, EVIDENCE_CHARS - command.length, 1) + command;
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
  if (edits.length === 0) return noted({ ...goal.protection, atStopFile: null });
  const accepted = present({ ...baseline, ...Object.fromEntries(edits) });
  const tree = await treeWith(
    context,
    goal,
    edits.map(([path]) => path),
  );
  return noted({ baselineFile: keepPrints(context, accepted), atStopFile: null, tree });
}
