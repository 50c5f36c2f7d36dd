// Working on a backlog's stories, and committing what was verified.

import { activeStage } from "../../../goal/stages.ts";
import { fenced, paragraphs, prompt } from "../../../prompts/index.ts";
import { messageOf } from "../../../protocol/errors.ts";
import type { Criterion, Finding, Story } from "../../../protocol/types.ts";
import { EVIDENCE_CHARS, oneLine, truncate } from "../../../text/strings.ts";
import { isExpected } from "../../failures.ts";
import { StepInterrupted } from "../../interruption.ts";
import { workerAttempt } from "../../runs/attempts.ts";
import type { Step } from "../../step.ts";
import { allMet } from "../../verification/checks.ts";
import { verify } from "../../verification/verify.ts";
import type { StageStrategy } from "../mode.ts";
import { backlogEvents, fileOf, ownFiles, readBacklog, storedBacklog, storing, syncFile } from "./backlog-state.ts";

const NOTES_CHARS = 8000;

function storyOf(step: Step): { story: Story; description: string; acceptance: Criterion[] } {
  const id = activeStage(step.goal)?.id;
  const story = storedBacklog(step, step.goal).backlog.userStories.find((candidate) => String(candidate.id) === id);
  if (!story) throw new Error(`Story ${id} is not in the backlog.`);
  return {
    story,
    description: paragraphs(`${story.id}: ${story.title}`, story.description, story.notes && `Notes: ${story.notes}`),
    acceptance: (story.acceptanceCriteria ?? []).map((text, index) => ({ id: `${id}.${index + 1}`, text })),
  };
}

/** In the user's own folder, a file that was written while the goal only waited for a model is likely theirs. */
async function assertNoEditsOfOthers(step: Step): Promise<void> {
  const { goal, cwd, ports, history } = step;
  if (goal.ownsWorkspace) return;
  const own = ownFiles(step, goal, cwd);
  const dirty = await ports.files.fingerprints(step, await ports.git.uncommitted(step));
  const isInSpell = (time: number): boolean => time > goal.statusChangedAt && history.wasQuietAt(time);
  const foreign = Object.entries(dirty).filter(([file, { changedAt }]) => !own.includes(file) && isInSpell(changedAt));
  if (foreign.length === 0) return;
  const names = oneLine(foreign.map(([file]) => file).join(", "), 300);
  throw StepInterrupted.stop(
    "needs_input",
    `Something other than the goal's tools changed ${names}. If that is your work, commit or stash it. Resuming commits whatever is still there.`,
  );
}

/** A commit that git refuses is one more thing for a worker to fix. */
async function commit(step: Step, message: string, prepare = (): void => {}): Promise<Finding[]> {
  const { goal, ports } = step;
  step.signal.throwIfAborted();
  await assertNoEditsOfOthers(step);
  try {
    await ports.git.switchTo(step, storedBacklog(step, goal).backlog.branchName);
    prepare();
    await ports.git.commit(step, message, goal.uncommitted);
    return [];
  } catch (error) {
    syncFile(step);
    if (!isExpected(error)) throw error;
    return [{ id: "commit", state: "unmet", by: "check", evidence: truncate(messageOf(error), EVIDENCE_CHARS, 0) }];
  }
}

async function ship(step: Step, story: Story): Promise<Finding[]> {
  const { backlogs } = step.ports;
  const title = oneLine(`${story.id}: ${story.title}`, 200);
  const passing = backlogs.passing(storedBacklog(step, step.goal).text, String(story.id));
  const refusals = await commit(step, title, () => {
    syncFile(step, passing);
    backlogs.appendNotes(fileOf(step.goal, step.cwd), title, step.goal.report);
  });
  if (refusals.length === 0) step.record(storing(step, passing));
  return refusals;
}

export const storyStrategy: StageStrategy = {
  async attempt(step) {
    const { description, acceptance } = storyOf(step);
    const notes = truncate(step.ports.backlogs.readNotes(fileOf(step.goal, step.cwd)), NOTES_CHARS, 0.25);
    const assignment = prompt("story", {
      story: fenced("story", description),
      acceptance: fenced("acceptance", acceptance.map(({ id, text }) => `${id}: ${text}`).join("\n")),
    });
    const learnings = notes && prompt("learnings", { notes: fenced("notes", notes) });
    await workerAttempt(step, paragraphs(assignment, learnings)).finally(() => syncFile(step));
  },

  async verify(step) {
    const { story, description, acceptance } = storyOf(step);
    const { criteria, evaluator } = step.goal.spec;
    const checks = criteria.filter(({ check }) => check);
    const judged = evaluator || checks.length === 0 ? acceptance : [];
    const judgement = await verify(step, { objective: description, criteria: [...checks, ...judged] });
    return allMet(judgement.findings)
      ? { ...judgement, findings: [...judgement.findings, ...(await ship(step, story))] }
      : judgement;
  },
};

/** The goal's own verification. Stories that were added meanwhile come first, and its fixes are committed too. */
export const closingStrategy: StageStrategy = {
  attempt: (step) => workerAttempt(step),

  async verify(step) {
    syncFile(step);
    const file = readBacklog(step, fileOf(step.goal, step.cwd));
    const known = new Set(step.goal.stages?.map(({ id }) => id));
    if (file.backlog.userStories.some(({ id }) => !known.has(String(id)))) {
      step.decide(...backlogEvents(step, step.goal, file));
      throw new StepInterrupted({ kind: "replanned" });
    }
    const judgement = await verify(step, step.goal.spec);
    const { attempts, stages } = step.goal;
    const hasFixes = attempts > (stages ?? []).reduce((sum, stage) => sum + stage.attempts, 0);
    if (!allMet(judgement.findings) || !hasFixes) return judgement;
    return {
      ...judgement,
      findings: [...judgement.findings, ...(await commit(step, "Fix what the final verification found"))],
    };
  },
};
