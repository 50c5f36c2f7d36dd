// One stage for each story of a prd.json: what must hold before it begins or goes on.

import { relative } from "node:path";
import { GoalError, invalidParams } from "../../../protocol/errors.ts";
import { checkoutOf, workspaceOf } from "../../context.ts";
import type { WorkMode } from "../mode.ts";
import { backlogEvents, fileOf, ownFiles, readBacklog, storedBacklog } from "./backlog-state.ts";
import { assertNothingUncommitted } from "./clean-tree.ts";
import { closingStrategy, storyStrategy } from "./stories.ts";

const without = (files: string[], own: string[]): string[] => files.filter((file) => !own.includes(file));

export const backlog: WorkMode = {
  async validate(context, goal) {
    const { cwd, git } = context.ports;
    const place = checkoutOf(context);
    const own = ownFiles(context, goal, cwd);
    if (own[0].startsWith("../")) throw invalidParams("/backlog/file", "must lie inside the workspace");
    const { branchName } = readBacklog(context, fileOf(goal, cwd)).backlog;
    if (!(await git.head(place))?.commit)
      throw new GoalError("unavailable", "A backlog needs a git repository with a commit.");
    await git.assertCanCommit(place, branchName);
    if (!goal.spec.worktree || (await context.ports.worktrees.enclosing(place)))
      assertNothingUncommitted(without(await git.uncommitted(place), own), cwd);
    return branchName;
  },

  startsFromCommit: () => true,

  async begin(context, goal) {
    const { git, backlogs, cwd: home } = context.ports;
    const place = workspaceOf(context, goal);
    const { cwd } = place;
    const [backlogFile, notesFile] = ownFiles(context, goal, cwd);
    const path = fileOf(goal, cwd);
    // A new worktree lacks a backlog that was never committed.
    const isDraft =
      goal.ownsWorkspace && (await git.uncommitted(checkoutOf(context))).includes(relative(home, fileOf(goal, home)));
    if (cwd !== home && (isDraft || !backlogs.exists(path))) backlogs.copy(fileOf(goal, home), path);
    const uncommitted = await git.uncommitted(place);
    assertNothingUncommitted(without(uncommitted, [backlogFile, notesFile]), cwd);
    const file = readBacklog(context, path);
    const archive = await backlogs.beginRun(path, file.backlog.branchName, place.signal);
    if (archive && uncommitted.includes(notesFile)) uncommitted.push(relative(cwd, archive));
    return [{ type: "userFilesFound", paths: uncommitted }, ...backlogEvents(context, goal, file)];
  },

  async resume(context, goal, onFailure) {
    const { git, files } = context.ports;
    const place = workspaceOf(context, goal);
    const { cwd } = place;
    const own = ownFiles(context, goal, cwd);
    const editedMeanwhile = async (paths: string[]): Promise<string[]> =>
      Object.entries(await files.fingerprints(place, paths)).flatMap(([path, { changedAt }]) =>
        changedAt > goal.statusChangedAt ? [path] : [],
      );
    const edited = await editedMeanwhile(await git.uncommitted(place));
    assertNothingUncommitted(without(edited, own), cwd);
    const stored = storedBacklog(context, goal);
    onFailure(await git.switchTo(place, stored.backlog.branchName));
    const file = (await editedMeanwhile([own[0]])).length > 0 ? readBacklog(context, fileOf(goal, cwd)) : stored;
    const reread = file.text === stored.text ? [] : backlogEvents(context, goal, file);
    return [...reread, { type: "userFilesFound", paths: edited }];
  },

  strategy: (stageId) => (stageId === undefined ? closingStrategy : storyStrategy),
};
