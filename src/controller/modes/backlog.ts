// One stage for each story of a prd.json.
import { relative, resolve } from "node:path";
import { activeStage, withStages } from "../../goal/stages.ts";
import type { GoalState } from "../../goal/state.ts";
import { fenced, paragraphs, prompt } from "../../prompts/index.ts";
import { GoalError, invalidParams, messageOf } from "../../protocol/errors.ts";
import { cut, EVIDENCE_CHARS, oneLine } from "../../protocol/text.ts";
import type { BacklogFile, Criterion, Finding, Stage, Story } from "../../protocol/types.ts";
import { workerAttempt } from "../attempts.ts";
import { type Parts, type Step, workspaceOf } from "../step.ts";
import { allMet, verify } from "../verification.ts";
import { assertNothingUncommitted } from "./clean-tree.ts";
import type { Course, StagedMode } from "./mode.ts";

/** The controller's own copy. Workers can edit the file, so it is not what they are judged by. */
const ARTIFACT = "backlog.json";
const NOTES_CHARS = 8000;

const fileOf = (goal: GoalState, cwd: string): string => resolve(cwd, goal.spec.backlog?.file ?? "");

function read({ ports }: Parts, path: string): { text: string; backlog: BacklogFile } {
  try {
    return ports.backlogs.read(path);
  } catch (error) {
    throw invalidParams("/backlog/file", messageOf(error));
  }
}

/** The backlog and its notes, relative to `cwd`. */
function ownFiles({ ports }: Parts, goal: GoalState, cwd: string): string[] {
  const path = fileOf(goal, cwd);
  return [path, ports.backlogs.notesPath(path)].map((file) => relative(cwd, file));
}

function withBacklog(parts: Parts, goal: GoalState, { text, backlog }: ReturnType<typeof read>): GoalState {
  const known = new Map(goal.stages?.map((stage) => [stage.id, stage]));
  const rank = ({ priority }: Story): number => priority ?? Number.MAX_VALUE;
  const stages = backlog.userStories
    .toSorted((a, b) => Math.sign(rank(a) - rank(b)))
    .map(({ id, title, passes }): Stage => {
      const before = known.get(String(id));
      const state = passes ? "complete" : !before || before.state === "complete" ? "pending" : before.state;
      return { id: String(id), title: oneLine(title, 100), state, attempts: before?.attempts ?? 0 };
    });
  return withStages({ ...goal, artifacts: { [ARTIFACT]: parts.ledger.keep(ARTIFACT, text) } }, stages);
}

function storyOf(step: Step): {
  text: string;
  story: Story;
  branch: string;
  description: string;
  acceptance: Criterion[];
} {
  const text = step.ledger.kept(step.goal.artifacts[ARTIFACT] ?? ARTIFACT);
  const { userStories, branchName } = step.ports.backlogs.parse(text);
  const id = activeStage(step.goal)?.id;
  const story = userStories.find((candidate) => String(candidate.id) === id);
  if (!story) throw new Error(`Story ${id} is not in the backlog.`);
  return {
    text,
    story,
    branch: branchName,
    description: paragraphs(`${story.id}: ${story.title}`, story.description, story.notes && `Notes: ${story.notes}`),
    acceptance: (story.acceptanceCriteria ?? []).map((criterion, index) => ({
      id: `${id}.${index + 1}`,
      text: criterion,
    })),
  };
}

/** Marks the story as passed and commits it. A commit that git refuses is one more thing for a worker to fix. */
async function ship(step: Step): Promise<Finding[]> {
  const { goal, cwd, ports } = step;
  const { text, story, branch } = storyOf(step);
  const path = fileOf(goal, cwd);
  const title = oneLine(`${story.id}: ${story.title}`, 200);
  step.signal.throwIfAborted();
  try {
    await ports.git.switchTo(cwd, branch);
    const written = ports.backlogs.passing(text, String(story.id));
    ports.backlogs.sync(path, written);
    ports.backlogs.appendNotes(path, title, goal.report);
    await ports.git.commit(cwd, title, goal.uncommitted);
    step.record((current) => ({ ...current, artifacts: { [ARTIFACT]: step.ledger.keep(ARTIFACT, written) } }));
    return [];
  } catch (error) {
    ports.backlogs.sync(path, text);
    return [{ id: "commit", state: "unmet", by: "check", evidence: cut(messageOf(error), EVIDENCE_CHARS, 0) }];
  }
}

const storyCourse: Course = {
  async attempt(step) {
    const { description, acceptance, text } = storyOf(step);
    const path = fileOf(step.goal, step.cwd);
    const notes = cut(step.ports.backlogs.readNotes(path), NOTES_CHARS, 0.25);
    const assignment = prompt("story", {
      story: fenced("story", description),
      acceptance: fenced("acceptance", acceptance.map(({ id, text }) => `${id}: ${text}`).join("\n")),
    });
    try {
      await workerAttempt(
        step,
        paragraphs(assignment, notes && prompt("learnings", { notes: fenced("notes", notes) })),
      );
    } finally {
      // Only the controller says what passes.
      step.ports.backlogs.sync(path, text);
    }
  },

  async verify(step) {
    const { description, acceptance } = storyOf(step);
    const { criteria, evaluator } = step.goal.spec;
    const checks = criteria.filter(({ check }) => check);
    const judged = evaluator || checks.length === 0 ? acceptance : [];
    const judgement = await verify(step, { objective: description, criteria: [...checks, ...judged] });
    return allMet(judgement.findings) ? { findings: [...judgement.findings, ...(await ship(step))] } : judgement;
  },
};

export const backlog: StagedMode = {
  async vet(parts, goal) {
    const { cwd, git } = parts.ports;
    const own = ownFiles(parts, goal, cwd);
    if (own[0]?.startsWith("../")) throw invalidParams("/backlog/file", "must lie inside the workspace");
    const { branchName } = read(parts, fileOf(goal, cwd)).backlog;
    if (!(await git.head(cwd))?.commit)
      throw new GoalError("unavailable", "A backlog needs a git repository with a commit.");
    await git.assertCanCommit(cwd, branchName);
    if (!goal.spec.worktree || (await git.enclosingWorktree(cwd))) {
      assertNothingUncommitted(
        (await git.uncommitted(cwd)).filter((file) => !own.includes(file)),
        cwd,
      );
    }
    return branchName;
  },

  async begin(parts, goal) {
    const { git, backlogs, cwd: home } = parts.ports;
    const cwd = workspaceOf(goal, parts.ports);
    const own = ownFiles(parts, goal, cwd);
    const path = fileOf(goal, cwd);
    const isUsersDraft = (await git.uncommitted(home)).includes(relative(home, fileOf(goal, home)));
    const dirty = await git.uncommitted(cwd);
    assertNothingUncommitted(
      dirty.filter((file) => !own.includes(file)),
      cwd,
    );
    // A new worktree lacks a backlog that was never committed.
    if (cwd !== home && isUsersDraft && !dirty.includes(own[0] ?? "")) backlogs.copy(fileOf(goal, home), path);
    const file = read(parts, path);
    const uncommitted = (await git.uncommitted(cwd)).filter((name) => own.includes(name));
    const archive = await backlogs.beginRun(path, file.backlog.branchName);
    if (archive && uncommitted.includes(own[1] ?? "")) uncommitted.push(relative(cwd, archive));
    return withBacklog(parts, { ...goal, uncommitted }, file);
  },

  async resume(parts, goal) {
    const { git, files } = parts.ports;
    const cwd = workspaceOf(goal, parts.ports);
    const own = ownFiles(parts, goal, cwd);
    const dirty = await git.uncommitted(cwd);
    const prints = await files.fingerprints(cwd, [...dirty, ...own]);
    const edited = Object.keys(prints).filter((file) => (prints[file]?.changedAt ?? 0) > goal.since);
    if (activeStage(goal))
      assertNothingUncommitted(
        edited.filter((file) => !own.includes(file)),
        cwd,
      );
    const uncommitted = [
      ...new Set([...goal.uncommitted, ...edited.filter((file) => own.includes(file) && dirty.includes(file))]),
    ];
    const next = edited.includes(own[0] ?? "") ? withBacklog(parts, goal, read(parts, fileOf(goal, cwd))) : goal;
    const stored = parts.ports.backlogs.parse(parts.ledger.kept(next.artifacts[ARTIFACT] ?? ARTIFACT));
    if (activeStage(next)) await git.switchTo(cwd, stored.branchName);
    return { ...next, uncommitted };
  },

  course: () => storyCourse,
};
