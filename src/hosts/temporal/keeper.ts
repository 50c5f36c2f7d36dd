// Keeps a goal's state on the remote for one shift. Each push names the state that it replaces, so once another
// worker has claimed the goal, this one can change nothing there.
import { join } from "node:path";
import { type GoalState, isComplete } from "../../goal/state.ts";
import { folderOfSession } from "../../os/paths.ts";
import type { Clone } from "./clone.ts";
import type { Shift } from "./contract.ts";
import { journalIn, type Parcel, packRefs, readFiles } from "./parcel.ts";
import { carrierOf, Remote, startRef, stateRef } from "./remote.ts";
import { type Kept, type Stranded, strandedIn } from "./stranded.ts";
import { resultBranchOf } from "./views.ts";

export interface Saved {
  goal: GoalState;
  seq: number;
}

/** The goal is no longer this worker's to save. */
export class Superseded extends Error {}

function isLater([shift, attempt]: Parcel["writer"], [otherShift, otherAttempt]: Parcel["writer"]): boolean {
  return shift === otherShift ? attempt > otherAttempt : shift > otherShift;
}

export class Keeper {
  /** The commit of the starting snapshot. */
  start = "";
  /** The commit of the state on the remote. */
  saved = "";
  answers: Parcel["answers"] = {};
  /** What the last save has said that this worker keeps. */
  stranded: Stranded | undefined;
  #keptEarlier: Kept[] = [];
  readonly #shift: Shift;
  readonly #writer: Parcel["writer"];
  readonly #clone: Clone;
  readonly #remote: Remote;
  /** A push may arrive although its answer does not. */
  readonly #unconfirmed = new Set<string>();

  constructor(shift: Shift, attempt: number, clone: Clone) {
    this.#shift = shift;
    this.#writer = [shift.number, attempt];
    this.#clone = clone;
    this.#remote = new Remote(clone.top, shift.remote);
  }

  /** Takes the goal from whoever had it. Resolves with its state, unless it has none yet. */
  async claim(): Promise<Parcel | undefined> {
    const { id, order } = this.#shift;
    const refs = await this.#remote.refsOf(id);
    const isNew = order.from !== undefined && !refs.has(startRef(id)) && this.#shift.number === 1;
    if (!isNew && !refs.has(startRef(id))) throw new Error(`The remote no longer has ${startRef(id)}.`);
    this.start = isNew ? await this.#pin(order.from ?? "") : await this.#remote.fetch(startRef(id));
    if (!refs.has(stateRef(id))) return undefined;

    const { commit, parcel } = await this.#remote.fetchParcel(this.#shift);
    if (isLater(parcel.writer, this.#writer)) throw new Superseded("A later worker has the goal.");
    this.saved = commit;
    this.answers = parcel.answers;
    this.#keptEarlier = parcel.kept ?? [];
    await this.#push({ ...parcel, writer: this.#writer });
    return parcel;
  }

  /** Resolves with the goal as it was saved. A complete goal's branch goes in the same push. */
  async save(): Promise<Saved> {
    const clone = this.#clone;
    const session = readFiles(folderOfSession(clone.sessionFile));
    const answers = { ...this.answers };
    const { state, seq } = journalIn(session);
    const { goal } = state;
    if (!goal) throw new Error("The goal has gone from its session.");
    const integrity = readFiles(join(clone.privateFolderOf(goal), "integrity"));
    const work = await packRefs(clone.top, this.start);
    const head = goal.outcome?.commit ?? new Map(work.refs).get(`refs/heads/${goal.workspace?.branch}`);
    const branch =
      isComplete(goal) && head ? [{ ref: `refs/heads/${resultBranchOf(goal)}`, commit: head, expected: "" }] : [];
    this.stranded = strandedIn(clone, goal);
    const kept = this.#keptEarlier.concat(this.stranded?.kept ?? []);
    await this.#push({ writer: this.#writer, answers, kept, clone: clone.root, session, integrity, ...work }, branch);
    return { goal, seq };
  }

  /** The branch may move while the goal runs. */
  async #pin(branch: string): Promise<string> {
    const head = await this.#remote.fetch(branch);
    const commit = await carrierOf(this.#clone.top, `${head}^{tree}`, "A goal's start", head);
    await this.#remote.push([{ ref: startRef(this.#shift.id), commit, expected: "" }]);
    return commit;
  }

  async #push(parcel: Parcel, more: Parameters<Remote["push"]>[0] = []): Promise<void> {
    const { id, key } = this.#shift;
    if (this.#unconfirmed.size > 0) {
      const current = (await this.#remote.refsOf(id)).get(stateRef(id)) ?? "";
      if (current !== this.saved && !this.#unconfirmed.has(current))
        throw new Superseded("Another worker has the goal.");
      this.saved = current;
    }
    const commit = await this.#remote.wrap(parcel, key);
    this.#unconfirmed.add(commit);
    // Naming the start makes the push fail once the goal has been cleared.
    const start = { ref: startRef(id), commit: this.start, expected: this.start };
    await this.#remote.push([start, { ref: stateRef(id), commit, expected: this.saved }, ...more]);
    this.#unconfirmed.clear();
    this.saved = commit;
  }
}
