import { join } from "node:path";
import type { Branches } from "../../controller/ports/branches.ts";
import type { SnapshotPlace } from "../../controller/ports/snapshots.ts";
import type { Tip } from "../../goal/tasks/queue.ts";
import { snapshots } from "../snapshots/index.ts";
import { within } from "../snapshots/names.ts";
import { MODE } from "../snapshots/objects.ts";
import { attemptGit, keep, openRepository, toCaller } from "../snapshots/repository.ts";
import { claim, claimant } from "./claims.ts";
import { standOn } from "./commit.ts";
import { currentBranch, moveBranch } from "./follow.ts";
import { ask, at, git, inTemporaryFolder, list, type Repository, repositoryOf, toNul } from "./git.ts";
import { differences, type Edit, edited, isFile, MARKERS, mergeTrees } from "./trees.ts";

/** The same edits, with the bytes that git's line-end rules and filters would put on disk. */
async function asCheckedOut(repository: Repository, commit: string, edits: Edit[]): Promise<Edit[]> {
  const files = edits.filter(({ after }) => isFile(after));
  if (files.length === 0) return edits;
  return inTemporaryFolder(async (folder) => {
    const env = { GIT_INDEX_FILE: join(folder, "index") };
    const paths = files.map(({ path }) => path);
    await git(repository, ["read-tree", commit], { env });
    await git(repository, ["checkout-index", `--prefix=${folder}/files/`, "-z", "--stdin"], {
      env,
      input: toNul(paths),
    });
    // In quotes, a name may hold a line break.
    const names = paths.map(
      (path) => `"${join(folder, "files", path).replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"\n`,
    );
    const ids = await git(repository, ["hash-object", "-w", "--no-filters", "--stdin-paths"], {
      input: names.join(""),
    });
    const written = ids
      .split("\n")
      .map((id, index) => ({ path: paths[index] ?? "", after: { mode: files[index]?.after?.mode ?? "", id } }));
    return [...edits.filter(({ after }) => !isFile(after)), ...written];
  });
}

async function kept(place: SnapshotPlace, tree: string): Promise<string> {
  await keep(await openRepository(place), tree);
  return tree;
}

async function filesOf(place: SnapshotPlace, commit: string, like?: Tip): Promise<string> {
  const repository = await repositoryOf(place);
  const tree = like?.tree ?? (await snapshots.take(place)).tree;
  const changes = await differences(repository, like?.commit ?? tree, commit);
  // A snapshot has a submodule's files in place of its gitlink, and those stay.
  const gitlinks = changes.filter(({ after }) => after?.mode === MODE.submodule).map(({ path }) => path);
  const isInSubmodule = within(gitlinks);
  const edits = changes.filter(({ path }) => !isInSubmodule(path));
  return kept(place, await edited(repository, tree, await asCheckedOut(repository, commit, edits)));
}

export const branches: Branches = {
  current: currentBranch,
  move: moveBranch,
  filesOf,
  claim,
  claimant,
  mergeBase: (place, one, other) => ask(place, ["merge-base", one, other]),
  standAt: async (place, commit) => standOn(await repositoryOf(place), undefined, commit),
  isIgnored: async (place, path) => (await attemptGit(place, ["check-ignore", "--quiet", `./${path}`])).ok,

  async onRemote(place, branch) {
    const lines = await git(place, ["for-each-ref", "--format=%(objectname) %(refname)", `refs/remotes/*/${branch}`]);
    const found = lines.split("\n").map((line) => line.split(" "));
    const [commit, name] = found.find(([, ref]) => ref === `refs/remotes/origin/${branch}`) ?? found[0] ?? [];
    return commit && name ? { commit, name } : undefined;
  },

  async set(place, branch, commit, upstream) {
    const ref = `refs/heads/${branch}`;
    if (!commit) return void (await ask(place, ["branch", "--delete", "--force", "--", branch]));
    await git(place, ["update-ref", "--create-reflog", "-m", "goalctl", ref, commit]);
    if (upstream) await ask(place, ["branch", `--set-upstream-to=${upstream}`, "--", branch]);
  },

  async textAt(place, revision, path) {
    const repository = await repositoryOf(place);
    const name = join(repository.subfolder, path);
    const { ok, stdout } = await attemptGit(repository, ["cat-file", "--filters", `${revision}:${name}`]);
    return ok ? stdout.toString() : undefined;
  },

  async merge(place, trees) {
    const repository = await repositoryOf(place);
    const { tree, conflicts } = await mergeTrees(repository, trees, { withMarkers: true });
    return { tree: await kept(place, tree), conflicts: conflicts.map((path) => toCaller(repository, path)) };
  },

  async withMarkers(place, from, to) {
    if (from === to) return [];
    const repository = await repositoryOf(place);
    const pattern = `-G^(<{7} ${MARKERS.ours}|>{7} ${MARKERS.theirs})`;
    const paths = await list(at(place, repository.cwd), [
      "diff-tree",
      "-r",
      "--name-only",
      "--no-renames",
      "--diff-filter=AM",
      pattern,
      from,
      to,
    ]);
    return paths.map((path) => toCaller(repository, path));
  },
};
