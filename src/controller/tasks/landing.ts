// Verifies a task, and lands its tree as one commit.
import { isDeepStrictEqual } from "node:util";
import type { Judgement, Landing } from "../../goal/events.ts";
import { completion } from "../../goal/reasons.ts";
import { needsAttemptForSteer } from "../../goal/rules.ts";
import { CLOSING, queueOf, type Tip } from "../../goal/tasks/queue.ts";
import { prompt } from "../../prompts/index.ts";
import type { Finding, LeftOut, Reason } from "../../protocol/types.ts";
import { withoutCancelling } from "../context.ts";
import { StepInterrupted } from "../interruption.ts";
import { noteJudgement } from "../steps.ts";
import { countsOf } from "../verification/baseline.ts";
import { allMet, repeatableChecks, runChecks } from "../verification/checks.ts";
import { protectionFindings } from "../verification/protection.ts";
import { listOf } from "../verification/signals/signal.ts";
import { verify } from "../verification/verify.ts";
import { afterRefusal } from "../verification/verify-goal.ts";
import { followTip, landingBranch, usersCommits } from "../work/branch.ts";
import { filesOf } from "../work/places.ts";
import { withEarlierWork } from "../work/task-work.ts";
import { changedPaths } from "../work/trees.ts";
import { isWanted, type TaskStep } from "./task-step.ts";
import { conflictIn, lay, mergedWith, protectFiles } from "./task-tree.ts";

const MOST_COMMITS = 3;

/** A verdict about a tree, and the commit of that tree if everything is met. */
type Outcome = Judgement & { tree: string; made?: { commit: string; leftOut: LeftOut[] } };

async function snapshot(step: TaskStep): Promise<string> {
  return (await step.history.takeSnapshot(step, step.goal, { start: step.work.from.tree })).tree;
}

/** The files have changed since the verdict, so the checks run again. The evaluator's opinion stands. */
async function checkedAgain(step: TaskStep, judgement: Outcome, note: string): Promise<Outcome> {
  const checks = await runChecks(step, repeatableChecks(step.task.brief.task.criteria));
  const tree = await snapshot(step);
  const fresh = [...checks, ...(await protectionFindings(step, step.goal, tree))];
  const noted = (finding: Finding): Finding =>
    finding.state === "met" ? finding : { ...finding, evidence: `${note}\n${finding.evidence}` };
  const findings = judgement.findings.map((finding) => noted(fresh.find(({ id }) => id === finding.id) ?? finding));
  return { ...judgement, findings, tree };
}

async function onTip(step: TaskStep, judgement: Outcome, tip: Tip): Promise<Outcome> {
  const { from } = step.work;
  if (from.commit === tip.commit) return judgement;
  const { tree, conflict } = await mergedWith(step, tip, judgement.tree);
  await lay(step, tree);
  await step.ports.branches.standAt(step, tip.commit);
  await protectFiles(step, tip.tree);
  step.decideForGoal([{ type: "taskPlaced", id: step.task.id, from: tip, tree, path: step.cwd }]);
  if (conflict) return { ...conflict, tree };
  step.isMerged = true;
  return checkedAgain(step, { ...judgement, tree }, prompt("merged"));
}

const withFindings = (judgement: Outcome, { findings, obstacle }: Judgement): Outcome => ({
  ...judgement,
  findings: [...judgement.findings, ...findings],
  obstacle,
});

/** No commit of this repository can hold an edit inside a submodule, so a task that needs one cannot pass. */
async function editsInSubmodules(step: TaskStep, tree: string, leftOut: LeftOut[]): Promise<Finding[]> {
  const nested = leftOut.filter(({ why }) => why === "repository");
  if (nested.length === 0) return [];
  const changed = await changedPaths(step, filesOf(step, step.goal), step.work.from.tree, tree);
  const paths = changed.filter((file) => nested.some(({ path }) => `${file}/`.startsWith(`${path}/`)));
  const evidence = prompt("submodule", { files: listOf(paths) });
  return paths.length > 0 ? [{ id: "commit", state: "unmet", by: "check", evidence }] : [];
}

/** A hook may change files. They are then checked, and committed again. */
async function committed(step: TaskStep, judgement: Outcome, round = 1): Promise<Outcome> {
  const { from } = step.work;
  const { id, brief } = step.task;
  const { tree } = judgement;
  if (tree === from.tree && id === CLOSING) return { ...judgement, made: { commit: from.commit, leftOut: [] } };
  const template = step.goal.spec.commitMessage;
  const title = { title: template ? brief.title : brief.commitTitle, template, id: id || step.goal.id };
  const work = { startCommit: from.commit, startTree: from.tree, tree };
  const made = await step.ports.worktrees.commit(filesOf(step, step.goal), { ...work, ...title });
  const isMade = made.kind === "committed" || made.kind === "nothing";
  const refusal = isMade ? { findings: await editsInSubmodules(step, tree, made.leftOut) } : afterRefusal(made);

  const isChanged = (await snapshot(step)) !== tree;
  if (isChanged && round < MOST_COMMITS) {
    const checked = await checkedAgain(step, judgement, prompt("hook-changed"));
    return allMet(checked.findings) ? committed(step, checked, round + 1) : checked;
  }
  if (!isMade || refusal.findings.length > 0) return withFindings(judgement, refusal);
  if (isChanged)
    throw StepInterrupted.stop("setup_error", "A commit hook changes files on every run. Fix it, then resume.");
  return {
    ...judgement,
    made: { commit: made.kind === "committed" ? made.commit : from.commit, leftOut: made.leftOut },
  };
}

/** Commits the work with the done mark and the notes. Whatever a worker wrote in those files is dropped. */
async function committedWithRecords(step: TaskStep, judgement: Outcome): Promise<Outcome> {
  const { source } = step.shared;
  const { from } = step.work;
  const ownFiles = source.ownFiles(step, step.wholeGoal);
  if (ownFiles.length === 0) return committed(step, judgement);
  const place = filesOf(step, step.goal);
  await lay(step, from.tree, ownFiles);
  if (step.task.id !== CLOSING) await source.record?.(step, step.wholeGoal, step.task.id);
  const tree = await step.ports.snapshots.overlay(place, judgement.tree, await snapshot(step), ownFiles);
  const outcome = await committed(step, { ...judgement, tree });
  if (outcome.made) return outcome;
  await lay(step, from.tree, ownFiles);
  return { ...outcome, tree: await snapshot(step) };
}

/** Tests that the task was allowed to change count as the user's from now on, so no later verification doubts them. */
async function landingOf(
  step: TaskStep,
  { tree, findings, signals }: Outcome,
  commit: string,
): Promise<Omit<Landing, "leftOut">> {
  const { ports, wholeGoal } = step;
  const landing = {
    tip: { commit, tree },
    counts: countsOf(repeatableChecks(step.task.brief.task.criteria), findings),
  };
  if (!signals?.passed.length || !wholeGoal.trees) return landing;
  const place = filesOf(step, step.goal);
  const changed = await changedPaths(step, place, step.work.from.tree, tree);
  return { ...landing, original: await ports.snapshots.overlay(place, wholeGoal.trees.original, tree, changed) };
}

/** Whether the user has edited the task since it was verified. It is then verified again. */
async function isOutdated(step: TaskStep): Promise<boolean> {
  const { source } = step.shared;
  const { id, brief } = step.task;
  if (id === CLOSING) return false;
  const edits = (await source.edits?.(step, step.wholeGoal)) ?? [];
  if (edits.length > 0) step.decideForGoal(edits);
  return (
    !isWanted(step.wholeGoal, id) || !isDeepStrictEqual((await source.brief(step, step.wholeGoal, id)).task, brief.task)
  );
}

/** The commit is made first, then the journal says that it has landed, and only then does the user's branch move. */
async function land(step: TaskStep, verified: Outcome): Promise<Finding[] | undefined> {
  const { parent, source } = step.shared;
  const { id } = step.task;
  step.signal.throwIfAborted();
  const moved = await usersCommits(step, step.wholeGoal);
  if (moved.length > 0) step.decideForGoal(moved);
  if (await isOutdated(step)) return undefined;
  const merged = await onTip(step, verified, queueOf(step.wholeGoal).tip);
  const { made, ...judgement } = allMet(merged.findings) ? await committedWithRecords(step, merged) : merged;
  if (!made) {
    await step.ports.branches.standAt(step, step.work.from.commit);
    noteJudgement(step, judgement);
    return undefined;
  }
  const landing = { ...(await landingOf(step, judgement, made.commit)), leftOut: made.leftOut };
  const ownFiles = source.ownFiles(step, step.wholeGoal);
  await step.ports.branches.set(step, landingBranch(step.wholeGoal), made.commit);
  // Checks and hooks take their time.
  if (await isOutdated(step)) {
    await lay(step, step.work.from.tree, ownFiles);
    await step.ports.branches.standAt(step, step.work.from.commit);
    return undefined;
  }
  step.decide({ type: "judged", judgement });
  step.decideForGoal([{ type: "taskLanded", id, landing }], { durable: true });

  const steady = withoutCancelling(parent);
  await followTip(steady, parent.goal, ownFiles);
  await source.landed?.(steady, parent.goal, id);
  return judgement.findings;
}

async function judgementOf(step: TaskStep): Promise<Judgement> {
  const { from } = step.work;
  const { task, usersTask } = step.task.brief;
  const taken = step.history.treeJustTaken ?? (await snapshot(step));
  const mended = await withEarlierWork(step, filesOf(step, step.goal), from, taken);
  if (mended) {
    await lay(step, mended);
    await step.ports.branches.standAt(step, from.commit);
  }
  const tree = mended ?? taken;
  const marked = await step.ports.branches.withMarkers(step, from.tree, tree);
  return marked.length > 0 ? conflictIn(marked, tree) : verify(step, task, { usersTask });
}

/** Resolves with the reason to complete, if this was the last verification and it found everything met. */
export async function verifyAndLand(step: TaskStep): Promise<Reason | undefined> {
  if (step.goal.activity !== "verifying") step.decide({ type: "waitEnded" });
  const judgement = await judgementOf(step);
  const { tree } = judgement;
  if (!tree || !allMet(judgement.findings)) return void noteJudgement(step, judgement);

  const findings = await step.shared.landings(() => land(step, { ...judgement, tree }));
  if (!findings || step.task.id !== CLOSING) return undefined;
  if (!needsAttemptForSteer(step.goal, Date.now())) return completion(findings);
  step.decide({ type: "completionPutOff" });
  return undefined;
}
