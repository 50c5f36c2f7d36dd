// A goal's two refs on the git remote: the snapshot that it starts from, and its sealed state.
import type { Place } from "../../controller/ports/workspace.ts";
import { GoalError } from "../../protocol/errors.ts";
import { oneLine } from "../../text/strings.ts";
import { runGit, runGitBytes, tryGit } from "../../workspace/git/run.ts";
import type { Whereabouts } from "./contract.ts";
import { type Parcel, seal, unseal } from "./parcel.ts";

const ANSWER_MS = 10_000;
const NOBODY = { NAME: "goalctl", EMAIL: "goalctl@localhost" };
const IDENTITY = Object.fromEntries(
  ["AUTHOR", "COMMITTER"].flatMap((role) =>
    Object.entries(NOBODY).map(([part, value]) => [`GIT_${role}_${part}`, value]),
  ),
);

export const startRef = (id: string): string => `refs/goalctl/${id}/start`;
export const stateRef = (id: string): string => `refs/goalctl/${id}/state`;

/** A commit that only carries a tree, and so needs nobody's identity or signature. */
export function carrierOf(place: Place, tree: string, title: string, parent?: string): Promise<string> {
  const args = ["commit-tree", "--no-gpg-sign", "-m", title, ...(parent ? ["-p", parent] : []), tree];
  return runGit(place, args, { env: IDENTITY });
}

/** The remote as one local repository reaches it. */
export class Remote {
  readonly #place: Place;
  readonly #url: string;

  constructor(place: Place, url: string) {
    this.#place = place;
    this.#url = url;
  }

  /** The goal's refs that exist, with their commits. It fails within seconds if the remote does not answer. */
  async refsOf(id: string): Promise<Map<string, string>> {
    const timeout = AbortSignal.timeout(ANSWER_MS);
    const place = { ...this.#place, signal: AbortSignal.any([this.#place.signal, timeout]) };
    const listing = await this.#run(["ls-remote"], [startRef(id), stateRef(id)], place).catch((error: unknown) => {
      throw timeout.aborted ? this.#fault(`It gave no answer in ${ANSWER_MS / 1000} seconds.`) : error;
    });
    return new Map(
      listing.split("\n").flatMap((line) => (line ? [line.split("\t").reverse() as [string, string]] : [])),
    );
  }

  /** Resolves with the commit. It makes no local ref. */
  async fetch(ref: string): Promise<string> {
    await this.#run(["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc"], [ref]);
    return runGit(this.#place, ["rev-parse", "FETCH_HEAD^{commit}"]);
  }

  /** Sets each ref, or none unless each is as `expected` or already as wanted. "" stands for no ref. */
  async push(changes: { ref: string; commit: string; expected: string }[]): Promise<void> {
    const leases = changes.map(({ ref, expected }) => `--force-with-lease=${ref}:${expected}`);
    const options = ["--quiet", "--atomic", "--no-verify", "--no-follow-tags", "--recurse-submodules=no", ...leases];
    await this.#run(
      ["push", ...options],
      changes.map(({ ref, commit }) => `${commit}:${ref}`),
    );
  }

  async fetchParcel({ id, key }: Whereabouts): Promise<{ commit: string; parcel: Parcel }> {
    const commit = await this.fetch(stateRef(id));
    return {
      commit,
      parcel: await unseal(await runGitBytes(this.#place, ["cat-file", "blob", `${commit}:state`]), key),
    };
  }

  /** A commit of the sealed parcel, ready to be pushed. */
  async wrap(parcel: Parcel, key: string): Promise<string> {
    const blob = await runGit(this.#place, ["hash-object", "-w", "--stdin"], { input: await seal(parcel, key) });
    const tree = await runGit(this.#place, ["mktree"], { input: `100644 blob ${blob}\tstate\n` });
    return carrierOf(this.#place, tree, "A goal's encrypted state");
  }

  /** Deletes the goal's refs. A worker may push once more meanwhile, but never after the start is gone. */
  async forget(id: string): Promise<void> {
    for (const ref of [startRef(id), stateRef(id)]) {
      if ((await this.refsOf(id)).has(ref)) await this.#run(["push", "--quiet", "--no-verify"], [`:${ref}`]);
    }
  }

  async #run(command: string[], refs: string[], place = this.#place): Promise<string> {
    const { ok, stdout, message } = await tryGit(place, [...command, "--", this.#url, ...refs]);
    if (!ok) throw this.#fault(message);
    return stdout;
  }

  #fault(cause: string): GoalError {
    return new GoalError("unavailable", `The git remote ${this.#url} could not be used: ${oneLine(cause, 500)}`);
  }
}
