// One stage for each story of a prd.json: what must hold before it begins or goes on.
import { relative } from "node:path";
import { GoalError, invalidParams } from "../../protocol/errors.ts";
import { workspaceOf } from "../step.ts";
import { fileOf, ownFiles, readBacklog, storedBacklog, withBacklog } from "./backlog-state.ts";
import { assertNothingUncommitted } from "./clean-tree.ts";
import type { StagedMode } from "./mode.ts";
import { closingCourse, storyCourse } from "./stories.ts";

const without = (files: string[], own: string[]): string[] => files.filter((file) => !own.includes(file));

export const backlog: StagedMode = {
  async vet(parts, goal) {
    const { cwd, git } = parts.ports;
    const own = ownFiles(parts, goal, cwd);
    if (own[0].startsWith("../")) throw invalidParams("/backlog/file", "must lie inside the workspace");
    const { branchName } = readBacklog(parts, fileOf(goal, cwd)).backlog;
    if (!(await git.head(cwd))?.commit)
      throw new GoalError("unavailable", "A backlog needs a git repository with a commit.");
    await git.assertCanCommit(cwd, branchName);
    if (!goal.spec.worktree || (await git.enclosingWorktree(cwd)))
      assertNothingUncommitted(without(await git.uncommitted(cwd), own), cwd);
    return branchName;
  },

  async begin(parts, goal) {
    const { git, backlogs, cwd: home } = parts.ports;
    const cwd = workspaceOf(goal, parts.ports);
    const [backlogFile, notesFile] = ownFiles(parts, goal, cwd);
    const path = fileOf(goal, cwd);
    // A new worktree lacks a backlog that was never committed.
    const isDraft = goal.ownsWorkspace && (await git.uncommitted(home)).includes(relative(home, fileOf(goal, home)));
    if (cwd !== home && (isDraft || !backlogs.exists(path))) backlogs.copy(fileOf(goal, home), path);
    const uncommitted = await git.uncommitted(cwd);
    assertNothingUncommitted(without(uncommitted, [backlogFile, notesFile]), cwd);
    const file = readBacklog(parts, path);
    const archive = await backlogs.beginRun(path, file.backlog.branchName);
    if (archive && uncommitted.includes(notesFile)) uncommitted.push(relative(cwd, archive));
    return withBacklog(parts, { ...goal, uncommitted }, file);
  },

  async resume(parts, goal) {
    const { git, files } = parts.ports;
    const cwd = workspaceOf(goal, parts.ports);
    const own = ownFiles(parts, goal, cwd);
    const editedMeanwhile = async (paths: string[]): Promise<string[]> =>
      Object.entries(await files.fingerprints(cwd, paths)).flatMap(([path, { changedAt }]) =>
        changedAt > goal.since ? [path] : [],
      );
    const edited = await editedMeanwhile(await git.uncommitted(cwd));
    assertNothingUncommitted(without(edited, own), cwd);
    const stored = storedBacklog(parts, goal);
    await git.switchTo(cwd, stored.backlog.branchName);
    const file = (await editedMeanwhile([own[0]])).length > 0 ? readBacklog(parts, fileOf(goal, cwd)) : stored;
    const next = file.text === stored.text ? goal : withBacklog(parts, goal, file);
    return { ...next, uncommitted: [...new Set([...goal.uncommitted, ...edited])] };
  },

  course: (stageId) => (stageId === undefined ? closingCourse : storyCourse),
};
