// One session: its prompts and their cancelling, on a Pi that is started again if it has exited.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type {
  ContentBlock,
  PromptResponse,
  SessionConfigOption,
  SetSessionConfigOptionRequest,
  SetSessionConfigOptionResponse,
  StopReason,
} from "@agentclientprotocol/sdk";
import { Condition } from "../../async/condition.ts";
import { createQueue } from "../../async/queue.ts";
import { oneLine } from "../../text/strings.ts";
import { commandIn } from "./commands.ts";
import { availableModels, setConfigOption } from "./config-options.ts";
import { type Prompt, promptOf } from "./content.ts";
import { DECLINE, Dialogs } from "./dialogs.ts";
import type { Editor } from "./editor.ts";
import { type Control, controlGoal } from "./goal-extension.ts";
import { RunningPi } from "./running-pi.ts";
import { idOf, TITLE_CHARS } from "./session-files.ts";
import { lacksCredentials, signInRequired } from "./sign-in.ts";
import { describeUnusedServers, type PiOptions, startPi } from "./start-pi.ts";

/** A tool that ignores the abort must not keep a cancelled prompt open. */
const CANCEL_GRACE_MS = 5000;

export class Session {
  /** Empty until the first Pi has started. */
  id = "";
  readonly #editor: Editor;
  readonly #options: PiOptions;
  readonly #dialogs: Dialogs;
  readonly #closing = new AbortController();
  readonly #inTurn = createQueue();
  readonly #questions = new Condition();
  #pi: RunningPi | undefined;
  #hasTitle: boolean;
  /** Aborted by a cancel, and then replaced. */
  #work = new AbortController();
  #cancelling: Promise<unknown> = Promise.resolve();
  /** Counts the prompts, and the requests of the goal extension. */
  #orders = 0;
  /** The work of a prompt that ended so that the person could answer a question. */
  #suspended: Promise<StopReason> | undefined;

  constructor(editor: Editor, options: PiOptions) {
    this.#editor = editor;
    this.#options = options;
    this.#hasTitle = options.file !== undefined;
    this.#dialogs = new Dialogs(editor);
    this.#dialogs.onQuestion = () => this.#questions.notify();
  }

  async start(): Promise<void> {
    const { client } = await this.#running();
    const { id, file } = client.info.session;
    this.id = file ? idOf(file) : id;
    this.#editor.say(describeUnusedServers(client, this.#options.mcpServers));
  }

  async show(how: { replays: boolean }): Promise<void> {
    this.#editor.open(this.id);
    await (await this.#running()).show(how);
  }

  async configOptions(): Promise<SessionConfigOption[]> {
    return (await this.#running()).configOptions();
  }

  async configure(request: SetSessionConfigOptionRequest): Promise<SetSessionConfigOptionResponse> {
    const pi = await this.#running();
    await setConfigOption(pi.client.pi, await pi.configOptions(), request);
    return { configOptions: await pi.configOptions() };
  }

  async control(control: Control): Promise<object> {
    this.#orders++;
    await controlGoal((await this.#running()).client, control);
    return {};
  }

  async prompt(blocks: ContentBlock[], withdrawn: AbortSignal): Promise<PromptResponse> {
    const prompt = promptOf(blocks);
    const cancelled = this.#work.signal;
    const over = new AbortController();
    withdrawn.addEventListener("abort", () => void this.cancel(), { signal: over.signal });
    this.#editor.beginTurn();
    try {
      const stopReason = await Promise.race([
        this.#answer(prompt, cancelled, over.signal),
        once(cancelled, "abort", { signal: over.signal }).then(() => "cancelled" as const),
      ]);
      if (!cancelled.aborted) return { stopReason };
    } catch (error) {
      if (!cancelled.aborted) throw await this.#explained(error);
    } finally {
      over.abort();
      await this.#cancelling;
      if (!cancelled.aborted) await this.#pi?.refresh().catch(() => {});
    }
    return { stopReason: "cancelled" };
  }

  /** Pauses the goal and ends the run. Open prompts end once that is done. */
  async cancel(): Promise<void> {
    const work = this.#work;
    this.#work = new AbortController();
    this.#suspended = undefined;
    this.#interrupt();
    work.abort();
    await this.#cancelling;
  }

  /** Stops the worker that the editor knows as this subagent, if it is one of this session's. */
  async stopSubagent(sessionId: string): Promise<void> {
    const workerId = this.#pi?.work.workerOf(sessionId);
    if (workerId) await this.#pi?.client.stopWorkers({ workerId }).catch(() => {});
  }

  /** Pi pauses an active goal as it quits. */
  async close(): Promise<void> {
    this.#closing.abort();
    this.#work.abort();
    this.#dialogs.withdrawAll();
    await this.#inTurn(() => this.#pi?.client.close());
  }

  #interrupt(): void {
    const interrupting = this.#pi?.interrupt().catch(() => {});
    this.#dialogs.withdrawAll();
    this.#cancelling = Promise.race([interrupting, sleep(CANCEL_GRACE_MS, undefined, { ref: false })]);
  }

  async #answer(prompt: Prompt, cancelled: AbortSignal, over: AbortSignal): Promise<StopReason> {
    await this.#cancelling;
    const pi = await this.#running();
    if (cancelled.aborted) return "cancelled";
    const work = this.#takeAsAnswer(pi, prompt) ?? this.#run(pi, prompt, cancelled);
    const asked = this.#questions.until(() => this.#dialogs.hasQuestion, Infinity, over);
    const untilAsked = asked.then((isAsked): StopReason => {
      if (isAsked) this.#suspended = work;
      return "end_turn";
    });
    return Promise.race([work, untilAsked]);
  }

  /** The work that goes on if the prompt answers a question in the chat. Any command declines the question. */
  #takeAsAnswer(pi: RunningPi, { typed }: Prompt): Promise<StopReason> | undefined {
    const suspended = this.#suspended;
    this.#suspended = undefined;
    if (!this.#dialogs.hasQuestion) return undefined;
    const isCommand = commandIn(pi.commands, typed) !== undefined;
    this.#dialogs.answerQuestion(isCommand || typed === DECLINE ? undefined : typed);
    if (isCommand) return undefined;
    return suspended ?? pi.settled(() => true).then(() => "end_turn");
  }

  async #run(pi: RunningPi, prompt: Prompt, cancelled: AbortSignal): Promise<StopReason> {
    const number = ++this.#orders;
    if (!this.#hasTitle)
      this.#editor.send({ sessionUpdate: "session_info_update", title: oneLine(prompt.typed, TITLE_CHARS) });
    this.#hasTitle = true;
    const stopReason = await pi.run(prompt, cancelled);
    // Pi took the prompt only after the cancel, which so found nothing to stop.
    if (stopReason === "cancelled" && number === this.#orders) this.#interrupt();
    return stopReason;
  }

  async #explained(error: unknown): Promise<unknown> {
    if (!lacksCredentials(error)) return error;
    // The next Pi reads the credentials anew.
    if (!this.#pi?.goal.isActive) await this.#pi?.client.close();
    return signInRequired();
  }

  #running(): Promise<RunningPi> {
    return this.#inTurn(async () => {
      if (this.#pi && !this.#pi.hasExited) return this.#pi;
      const file = this.#pi?.client.info.session.file ?? this.#options.file;
      const client = await startPi(
        { ...this.#options, file },
        (dialog, { signal }) => this.#dialogs.ask(dialog, signal),
        this.#closing.signal,
      ).catch((error: unknown) => Promise.reject(lacksCredentials(error) ? signInRequired() : error));
      this.#pi = new RunningPi(this.#editor, client);
      await this.#pi.load();
      if ((await availableModels(client.pi)).length > 0) return this.#pi;
      await client.close();
      throw signInRequired();
    });
  }
}
