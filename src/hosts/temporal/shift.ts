// One shift: Pi works on the goal in a clone, and its state is pushed as it changes, until the goal rests.
import type { Context } from "@temporalio/activity";
import { ApplicationFailure } from "@temporalio/common";
import { type GoalClient, start } from "../../../clients/typescript/index.ts";
import { deadlineOf } from "../../goal/rules.ts";
import { type GoalState, isAsleep, isComplete } from "../../goal/state.ts";
import { GoalError, messageOf } from "../../protocol/errors.ts";
import { programOf } from "../launch.ts";
import { Clone } from "./clone.ts";
import { type GoalCommand, inWorktree, REFUSED, type Shift, type ShiftEnd } from "./contract.ts";
import { Guard } from "./guard.ts";
import { Keeper, type Saved, Superseded } from "./keeper.ts";
import { endProcessesIn, removeClone } from "./leftovers.ts";
import { journalIn } from "./parcel.ts";
import { Pulse } from "./pulse.ts";
import { relocate } from "./relocate.ts";
import { summaryOf, withoutModelText } from "./views.ts";

export interface WorkerOptions {
  /** The Pi program. Default: `pi` on the PATH. */
  pi?: string | undefined;
  /** For goals that name no model. */
  model?: string | undefined;
  piArgs?: string[] | undefined;
  /** A goal that will wait for longer than this gives up its slot meanwhile. Default: 300. */
  longWaitSec?: number | undefined;
}

const LONG_WAIT_SEC = 300;
const LOOK_MS = 1000;
/** Changes come in bursts, and each is pushed once it is over, or has lasted this long. */
const LONGEST_BURST_MS = 3000;

export class ShiftWork {
  readonly #shift: Shift;
  readonly #options: WorkerOptions;
  readonly #context: Context;
  readonly #pulse: Pulse;
  readonly #clone: Clone;
  readonly #keeper: Keeper;
  readonly #guard: Guard;
  #pi: GoalClient | undefined;
  #hasStopped = false;

  constructor(shift: Shift, options: WorkerOptions, context: Context) {
    this.#shift = shift;
    this.#options = options;
    this.#context = context;
    this.#pulse = new Pulse(context);
    this.#clone = new Clone(shift.order, this.#pulse.lost);
    this.#keeper = new Keeper(shift, context.info.attempt, this.#clone);
    this.#guard = new Guard(this.#clone.root, this.#pulse.timeoutMs);
    this.#pulse.onConfirmed = () => this.#guard.reassure();
    // What it spent from here on would be counted nowhere.
    this.#pulse.lost.addEventListener("abort", () => endProcessesIn(this.#clone.root));
  }

  async run(): Promise<ShiftEnd> {
    try {
      return await this.#work();
    } catch (error) {
      throw this.#pulse.lost.reason ?? error;
    } finally {
      await this.#pi?.close();
      await this.#keeper.stranded?.rescue().catch((error: unknown) => this.#context.log.warn(messageOf(error)));
      await removeClone(this.#clone.root).finally(() => {
        this.#pulse.stop();
        this.#guard.close();
      });
    }
  }

  async #work(): Promise<ShiftEnd> {
    await Promise.all([this.#pulse.look(), this.#clone.init()]);
    const parcel = await this.#keeper.claim();
    const stored = parcel && journalIn(parcel.session).state.goal;
    // The last worker died between its last push and its word to the server.
    if (stored && isComplete(stored)) return this.#endWith(stored);
    await this.#clone.checkOut(this.#keeper.start);
    const isPaused = this.#commands().some(({ method }) => method === "goal/pause");
    if (parcel) await relocate(this.#clone, parcel, { usage: this.#pulse.beat.progress?.usage, isPaused });

    const pi = await this.#startPi();
    if (!parcel) await this.#create(pi, !isPaused);
    await this.#obey(pi);
    if ((await pi.get()).goal?.reason?.code === "interrupted") await pi.resume();
    return this.#follow(pi);
  }

  async #startPi(): Promise<GoalClient> {
    const { pi, piArgs = [] } = this.#options;
    const { checkout, env, sessionFile } = this.#clone;
    const model = this.#shift.order.model ?? this.#options.model;
    const args = [...(model ? ["--model", model] : []), ...piArgs, "--session", sessionFile];
    const client = await start({
      ...checkout,
      command: [programOf(pi)],
      loadExtension: true,
      args,
      env,
      detached: true,
    });
    this.#pi = client;
    this.#guard.watch(client.pid);
    // A Pi that is held could not take its last snapshot.
    this.#context.cancelled.catch(() => this.#guard.watch(undefined));
    client.on("goal/progress", (progress) => this.#pulse.note({ progress: withoutModelText(progress) }));
    client.on("goal/updated", ({ goal }) => {
      this.#hasStopped = goal?.status !== "active";
      this.#pulse.changes.notify();
    });
    return client;
  }

  async #create(pi: GoalClient, isStarted: boolean): Promise<void> {
    const { id, order } = this.#shift;
    await pi.create({ ...inWorktree(order.spec), id, start: isStarted }).catch((error: unknown) => {
      throw error instanceof GoalError
        ? ApplicationFailure.nonRetryable(error.message, REFUSED, error.toJSON())
        : error;
    });
    // If this fails the shift ends, since no other worker could count what a goal with no state had spent.
    await this.#save();
  }

  #commands(): GoalCommand[] {
    return this.#pulse.inbox.filter(({ id }) => !Object.hasOwn(this.#keeper.answers, id));
  }

  /** Resolves with whether there were any commands. */
  async #obey(pi: GoalClient): Promise<boolean> {
    const commands = this.#commands();
    for (const { id, method, params } of commands) {
      try {
        await pi.request(method, params);
        this.#keeper.answers[id] = null;
      } catch (error) {
        if (!(error instanceof GoalError)) throw error;
        this.#keeper.answers[id] = error.toJSON();
      }
    }
    return commands.length > 0;
  }

  async #save(): Promise<Saved> {
    const saved = await this.#keeper.save();
    const summary = summaryOf(saved.goal, this.#shift.remote);
    this.#pulse.note({ summary, saved: this.#keeper.saved, trouble: undefined });
    return saved;
  }

  /** A pause does not wait for a slow remote. Resolves with undefined if a command has outdated what was saved. */
  async #saveMeanwhile(pi: GoalClient): Promise<Saved | undefined> {
    const { changes } = this.#pulse;
    let [isDone, isOutdated] = [false, false];
    const saving = this.#save().finally(() => {
      isDone = true;
      changes.notify();
    });
    saving.catch(() => {});
    while (!isDone) {
      await changes.until(() => isDone || this.#commands().length > 0);
      if (await this.#obey(pi)) isOutdated = true;
    }
    const saved = await saving;
    return isOutdated ? undefined : saved;
  }

  /** While the remote is away the work goes on, and a goal that has stopped keeps its slot until it is saved. */
  async #follow(pi: GoalClient): Promise<ShiftEnd> {
    const pulse = this.#pulse;
    const cancelled = this.#context.cancellationSignal;
    let savedSeq: number | undefined;
    let [lastSeq, unsavedSince] = [0, Date.now()];
    while (!cancelled.aborted) {
      pulse.lost.throwIfAborted();
      if (await this.#obey(pi)) [savedSeq, unsavedSince] = [undefined, 0];
      this.#hasStopped = false;
      const { goal, seq } = await pi.get();
      if (seq === savedSeq) unsavedSince = Date.now();
      else if (goal?.reason || seq === lastSeq || Date.now() - unsavedSince > LONGEST_BURST_MS) {
        try {
          savedSeq = undefined;
          const saved = await this.#saveMeanwhile(pi);
          if (saved && (saved.goal.reason || this.#wakeTimeOf(saved.goal))) return this.#endWith(saved.goal);
          if (saved) [savedSeq, unsavedSince] = [saved.seq, Date.now()];
        } catch (error) {
          if (error instanceof Superseded) throw error;
          pulse.note({ trouble: messageOf(error) });
        }
      }
      lastSeq = seq;
      const hasNews = (): boolean => this.#hasStopped || this.#commands().length > 0 || cancelled.aborted;
      await pulse.changes.until(hasNews, LOOK_MS);
    }
    // Pi takes a last snapshot as it ends, so a worker that is shut down hands on even half an attempt.
    await pi.close();
    await this.#save();
    throw cancelled.reason;
  }

  #wakeTimeOf(goal: GoalState): number | undefined {
    const until = isAsleep(goal) ? Math.min(Date.parse(goal.waitingFor?.until ?? ""), deadlineOf(goal)) : 0;
    return until - Date.now() > (this.#options.longWaitSec ?? LONG_WAIT_SEC) * 1000 ? until : undefined;
  }

  #endWith(goal: GoalState): ShiftEnd {
    const { saved, answers } = this.#keeper;
    const answered = this.#pulse.inbox.map(({ id }) => id).filter((id) => Object.hasOwn(answers, id));
    const wakeAt = goal.reason ? undefined : (this.#wakeTimeOf(goal) ?? Date.now());
    return { summary: summaryOf(goal, this.#shift.remote), saved, answered, wakeAt };
  }
}
