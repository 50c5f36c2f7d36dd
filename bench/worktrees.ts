// What a worktree with many dependencies costs, against making one by hand.
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { uncancellable } from "../src/controller/ports/workspace.ts";
import { snapshots } from "../src/workspace/snapshots/index.ts";
import { branches } from "../src/workspace/worktrees/branches.ts";
import { worktrees } from "../src/workspace/worktrees/index.ts";
import { inTurns, inWorkspace, ratio, timed } from "./measure.ts";

const DEPENDENCY_FILES = 30_000;
const SOURCE_FILES = 500;
const ROUNDS = 3;
const textOf = (index: number): string => `export const value = ${index};\n`.repeat(40);

export function worktreeCosts(): Promise<void> {
  return inWorkspace({}, async (space) => {
    space.write(".gitignore", "node_modules\n");
    for (let index = 0; index < SOURCE_FILES; index++) space.write(`src/${index % 25}/${index}.js`, textOf(index));
    for (let index = 0; index < DEPENDENCY_FILES; index++) {
      space.write(`node_modules/package-${index % 1000}/lib-${index % 3}/${index}.js`, textOf(index));
    }
    space.git("init");
    space.git("add", "--all");
    space.git("commit", "--quiet", "--message=Start");

    const owner = { key: "goal", folder: join(space.home, "goal") };
    mkdirSync(owner.folder);
    const place = { ...uncancellable(space.cwd), owner, coversRepository: false };
    const commit = space.git("rev-parse", "HEAD");
    const { tree } = await snapshots.take(place);
    const scratch = await worktrees.scratch(place, tree);
    const inTree = { ...place, cwd: scratch.path };

    let count = 0;
    const byHand = (): void => {
      const folder = `${space.cwd}-worktrees/by-hand-${count++}`;
      space.git("worktree", "add", "--quiet", folder);
      execFileSync("cp", ["-a", join(space.cwd, "node_modules"), folder]);
    };
    const nextTask = async (): Promise<number> => {
      for (let file = 0; file < 3; file++) space.write(`src/0/new-${count++}.js`, textOf(count));
      const next = await snapshots.take(place);
      // What the scheduler does with a tree that another task has used.
      return timed(async () => {
        await branches.standAt(inTree, commit);
        const changes = await snapshots.changes(inTree, (await snapshots.take(inTree)).tree, next.tree);
        await snapshots.restore(
          inTree,
          next.tree,
          changes.map(({ path }) => path),
        );
        await snapshots.take(inTree);
      });
    };
    const [opened = 0, baseline = 0, reused = 0] = await inTurns(
      ROUNDS,
      () => timed(() => worktrees.open(place, { branch: `goal/${count++}`, commit, tree })),
      () => timed(byHand),
      nextTask,
    );
    ratio(
      "A worktree with 30,000 files of dependencies, against `git worktree add` and `cp -a`",
      opened,
      baseline,
      1.2,
    );
    ratio("The next task's tree, against the same", reused, baseline, 0.2);
  });
}
