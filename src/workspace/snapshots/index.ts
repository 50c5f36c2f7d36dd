import type { Snapshots } from "../../controller/ports/snapshots.ts";
import { asLastOpened, inRepository, inTurn } from "./access.ts";
import { changedPathsOfEach, existingTree, overlay, statusOf, treeChanges } from "./changes.ts";
import { setAsideCheckOutput } from "./check-output.ts";
import { diff } from "./diff.ts";
import { within } from "./names.ts";
import {
  attemptGit,
  findRepository,
  fromCaller,
  type GoalRepository,
  git,
  objectNamed,
  refsOf,
  toCaller,
} from "./repository.ts";
import { restore, restoreSecrets } from "./restore.ts";
import { restoreCommand } from "./restore-command.ts";
import { take } from "./take.ts";
import { thrownAway } from "./thrown-away.ts";
import { uncommitted } from "./uncommitted.ts";

export { isHugeFile, isHugeFolder, looksLikeSecret, SECRET_HEAD_BYTES } from "./rules.ts";

function pathsForCaller(repository: GoalRepository, paths: string[]): string[] {
  return paths.filter(within([repository.scope])).map((path) => toCaller(repository, path));
}

function forCaller<T extends { path: string }>(repository: GoalRepository, items: T[]): T[] {
  const isInScope = within([repository.scope]);
  return items
    .filter(({ path }) => isInScope(path))
    .map((item) => ({ ...item, path: toCaller(repository, item.path) }));
}

export const snapshots: Snapshots = {
  async isPossible(place) {
    const repository = await findRepository(place);
    if (!repository?.subfolder) return repository !== undefined;
    // Git does not call a folder ignored if it tracks files in it.
    return !(await attemptGit(repository, ["check-ignore", "--quiet", `./${repository.subfolder}`])).ok;
  },

  take: (place, earlier) =>
    inTurn(place, async (repository) => {
      if (earlier) await existingTree(repository, earlier);
      const { tree, leftOut } = await take(repository);
      // A folder that is left out may be one that holds the caller's.
      const above = leftOut.filter(({ path }) => repository.scope.startsWith(`${path}/`));
      return { tree, leftOut: [...above.map(({ why }) => ({ path: ".", why })), ...forCaller(repository, leftOut)] };
    }),

  setAsideCheckOutput: (place) => inTurn(place, setAsideCheckOutput, asLastOpened),

  resolve: async (place, name) => (/^[0-9a-f]{4,64}$/i.test(name) ? objectNamed(place, `${name}^{tree}`) : undefined),

  changes: (place, from, to) =>
    asLastOpened(place, async (repository) => {
      const changes = forCaller(repository, await treeChanges(repository, from, to));
      return changes.map((change) => ({ path: change.path, status: statusOf(change) }));
    }),

  // Given many pairs, git does not fail on a tree that is gone. So this needs a fresh look.
  changesOfEach: (place, pairs) =>
    inRepository(place, async (repository) =>
      (await changedPathsOfEach(repository, pairs)).map((paths) => pathsForCaller(repository, paths)),
    ),

  diff: (place, from, to, options) =>
    asLastOpened(place, async (repository) => {
      const paths = options.paths && fromCaller(repository, options.paths);
      return forCaller(repository, await diff(repository, from, to, { ...options, paths }));
    }),

  overlay: (place, tree, source, paths) =>
    inRepository(place, (repository) => overlay(repository, tree, source, fromCaller(repository, paths))),

  restore: (place, tree, paths) =>
    inTurn(place, (repository) => restore(repository, tree, fromCaller(repository, paths))),

  restoreCommand: (place, tree, paths) =>
    inRepository(place, (repository) => restoreCommand(repository, tree, fromCaller(repository, paths))),

  restoreSecrets: (place, tree, except = []) =>
    inTurn(place, async (repository) =>
      pathsForCaller(repository, await restoreSecrets(repository, tree, fromCaller(repository, except))),
    ),

  uncommitted: (place, tree) =>
    inRepository(place, async (repository) => pathsForCaller(repository, await uncommitted(repository, tree))),

  thrownAway: (place, work) =>
    inRepository(place, async (repository) => {
      const paths = fromCaller(repository, work.paths);
      return pathsForCaller(repository, await thrownAway(repository, { ...work, paths }));
    }),

  async forget(place, key) {
    const input = await git(place, ["for-each-ref", "--format=delete %(refname)", refsOf(key)]);
    if (input.length > 0) await git(place, ["update-ref", "--stdin"], { input });
  },
};
