// One stage for each story of a prd.json: what must hold before it begins or goes on.

import { relative } from "node:path";
import { GoalError, invalidParams } from "../../../protocol/errors.ts";
import { uncancellable } from "../../ports/workspace.ts";
import { workspaceOf } from "../../step.ts";
import type { StagedMode } from "../mode.ts";
import { fileOf, ownFiles, readBacklog, storedBacklog, withBacklog } from "./backlog-state.ts";
import { assertNothingUncommitted } from "./clean-tree.ts";
import { closingStrategy, storyStrategy } from "./stories.ts";

const without = (files: string[], own: string[]): string[] => files.filter((file) => !own.includes(file));

export const backlog: StagedMode = {
  async validate(context, goal) {
    const { cwd, git } = context.ports;
    const own = ownFiles(context, goal, cwd);
    if (own[0].startsWith("../")) throw invalidParams("/backlog/file", "must lie inside the workspace");
    const { branchName } = readBacklog(context, fileOf(goal, cwd)).backlog;
    if (!(await git.head(uncancellable(cwd)))?.commit)
      throw new GoalError("unavailable", "A backlog needs a git repository with a commit.");
    await git.assertCanCommit(uncancellable(cwd), branchName);
    if (!goal.spec.worktree || (await git.enclosingWorktree(uncancellable(cwd))))
      assertNothingUncommitted(without(await git.uncommitted(uncancellable(cwd)), own), cwd);
    return branchName;
  },

  async begin(context, goal) {
    const { git, backlogs, cwd: home } = context.ports;
    const cwd = workspaceOf(goal, context.ports);
    const [backlogFile, notesFile] = ownFiles(context, goal, cwd);
    const path = fileOf(goal, cwd);
    // A new worktree lacks a backlog that was never committed.
    const isDraft =
      goal.ownsWorkspace && (await git.uncommitted(uncancellable(home))).includes(relative(home, fileOf(goal, home)));
    if (cwd !== home && (isDraft || !backlogs.exists(path))) backlogs.copy(fileOf(goal, home), path);
    const uncommitted = await git.uncommitted(uncancellable(cwd));
    assertNothingUncommitted(without(uncommitted, [backlogFile, notesFile]), cwd);
    const file = readBacklog(context, path);
    const archive = await backlogs.beginRun(path, file.backlog.branchName, uncancellable(cwd).signal);
    if (archive && uncommitted.includes(notesFile)) uncommitted.push(relative(cwd, archive));
    return withBacklog(context, { ...goal, uncommitted }, file);
  },

  async resume(context, goal) {
    const { git, files } = context.ports;
    const cwd = workspaceOf(goal, context.ports);
    const own = ownFiles(context, goal, cwd);
    const editedMeanwhile = async (paths: string[]): Promise<string[]> =>
      Object.entries(await files.fingerprints(uncancellable(cwd), paths)).flatMap(([path, { changedAt }]) =>
        changedAt > goal.since ? [path] : [],
      );
    const edited = await editedMeanwhile(await git.uncommitted(uncancellable(cwd)));
    assertNothingUncommitted(without(edited, own), cwd);
    const stored = storedBacklog(context, goal);
    await git.switchTo(uncancellable(cwd), stored.backlog.branchName);
    const file = (await editedMeanwhile([own[0]])).length > 0 ? readBacklog(context, fileOf(goal, cwd)) : stored;
    const next = file.text === stored.text ? goal : withBacklog(context, goal, file);
    return { ...next, uncommitted: [...new Set([...goal.uncommitted, ...edited])] };
  },

  course: (stageId) => (stageId === undefined ? closingStrategy : storyStrategy),
};
