// What snapshots cost in a big repository, against git's own commands there.
import { mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { snapshots } from "../src/workspace/snapshots/index.ts";
import { inTurns, inWorkspace, ratio, timed } from "./measure.ts";

const FILES = 50_000;
const nameOf = (index: number): string => `src/${index % 50}/${index % 2500}/${index}.ts`;
const textOf = (index: number): string => `export const value = ${index};\n`.repeat(140);

export function snapshotCosts(): Promise<void> {
  return inWorkspace({}, async (space) => {
    for (let index = 0; index < FILES; index++) space.write(nameOf(index), textOf(index));
    // Git reads a file again and again if it was written in the same second as the index.
    await setTimeout(1100);
    space.git("init");
    space.git("-c", "core.bigFileThreshold=1", "add", "--all");
    space.git("commit", "--quiet", "--message=Start");

    const placeOf = (key: string) => {
      const owner = { key, folder: join(space.home, key) };
      mkdirSync(owner.folder);
      return { cwd: space.cwd, signal: new AbortController().signal, owner, coversRepository: false };
    };
    let count = 0;
    const firstTake = (): Promise<number> => timed(() => snapshots.take(placeOf(`first-${count++}`)));
    const [first = 0, readingAll = 0] = await inTurns(1, firstTake, async () => {
      // An index that was just read from a tree vouches for no file.
      const index = join(space.cwd, ".git", "index");
      renameSync(index, `${index}.saved`);
      space.git("read-tree", "HEAD");
      const took = await firstTake();
      renameSync(`${index}.saved`, index);
      return took;
    });
    ratio("The first snapshot of 50,000 files, against one that reads them all", first, readingAll, 1);

    const place = placeOf("goal");
    await snapshots.take(place);
    const attempt = (): Promise<number> => {
      for (let file = 0; file < 3; file++) space.write(nameOf(count++ * 7), textOf(-count));
      space.write(`src/new-${count}.ts`, textOf(-count));
      return timed(async () => {
        await snapshots.take(place);
        await snapshots.setAsideCheckOutput(place);
      });
    };
    const [added = 0, status = 0] = await inTurns(11, attempt, () => timed(() => space.git("status")));
    ratio("Time that snapshots add to an attempt at 50,000 files, against `git status`", added, status, 2);
  });
}
