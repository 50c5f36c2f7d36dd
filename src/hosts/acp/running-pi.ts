// One Pi process, shown in the editor for as long as it lives.
import { RequestError, type SessionConfigOption, type StopReason } from "@agentclientprotocol/sdk";
import type { GoalClient, Notification } from "../../../clients/typescript/index.ts";
import type { Goal } from "../../protocol/types.ts";
import { advertised, type Command, commandIn, commandsOf } from "./commands.ts";
import { configOptions } from "./config-options.ts";
import type { PiMessage, Prompt } from "./content.ts";
import type { Editor } from "./editor.ts";
import { GoalView } from "./goal-view.ts";
import { Idleness } from "./idleness.ts";
import { readConversation } from "./session-files.ts";
import { isOldLine } from "./start-pi.ts";
import { Transcript } from "./transcript.ts";
import { UsageView } from "./usage.ts";
import { WorkView } from "./work-view.ts";

/** How long a run is waited for that Pi says it has started, and one that a command may have set off. */
const STARTED_RUN_MS = 2000;
const POSSIBLE_RUN_MS = 150;

function stopReasonOf({ stopReason, errorMessage = "The request failed." }: Partial<PiMessage> = {}): StopReason {
  if (stopReason === "error") throw new RequestError(RequestError.internalError().code, errorMessage);
  return stopReason === "length" ? "max_tokens" : "end_turn";
}

export class RunningPi {
  readonly client: GoalClient;
  readonly goal: GoalView;
  readonly work: WorkView;
  commands: Command[] = [];
  readonly #editor: Editor;
  readonly #transcript: Transcript;
  readonly #usage: UsageView;
  readonly #idleness: Idleness;
  readonly #exit = new AbortController();

  constructor(editor: Editor, client: GoalClient) {
    this.client = client;
    this.goal = new GoalView(editor);
    this.work = new WorkView(editor, client.info.session.cwd);
    this.#editor = editor;
    this.#transcript = new Transcript(editor, client.info.session.cwd);
    this.#usage = new UsageView(editor, client);
    this.#idleness = new Idleness(client.pi);
    client.pi.onEvent((record) => {
      this.#transcript.show(record);
      if (record.type === "turn_end") this.#usage.sendSoon();
    });
    client.onNotification((notification) => this.#onNotification(notification));
    void client.closed.then((cause) => {
      this.#transcript.cutOff();
      this.work.cutOff();
      this.#exit.abort(cause);
    });
  }

  get hasExited(): boolean {
    return this.#exit.signal.aborted;
  }

  async load(): Promise<void> {
    this.commands = await commandsOf(this.client.pi);
    // Chat goes on even if the goal's storage cannot be read.
    const stored = await this.client.get().catch(() => undefined);
    if (stored) this.#goalChanged(stored.goal);
  }

  configOptions(): Promise<SessionConfigOption[]> {
    return configOptions(this.client.pi, isOldLine(this.client));
  }

  /** Sends all that an editor needs of a session that it has just opened. */
  async show({ replays }: { replays: boolean }): Promise<void> {
    const { file } = this.client.info.session;
    if (replays && file) this.#transcript.replay(await readConversation(file));
    this.goal.showAgain({ replays });
    await this.refresh();
  }

  /** Sends what has changed of the commands, the options and the usage. An extension can change any of them. */
  async refresh(): Promise<void> {
    this.commands = await commandsOf(this.client.pi);
    this.#editor.sendState({
      sessionUpdate: "available_commands_update",
      availableCommands: advertised(this.commands),
    });
    this.#editor.sendState({ sessionUpdate: "config_option_update", configOptions: await this.configOptions() });
    await this.#usage.send();
  }

  /** Gives Pi the prompt, and resolves once all that it set off is over. */
  async run(prompt: Prompt, cancelled: AbortSignal): Promise<StopReason> {
    const command = commandIn(this.commands, prompt.typed);
    const isImmediate = command?.source === "extension" || command?.source === "host";
    const wasWorking = this.goal.isActive || this.#idleness.isBusy;
    const joinsGoal = this.goal.isActive && this.goal.goal?.mode === "solo";
    const [shown, starts, runs] = [this.#editor.shown, this.goal.starts, this.#idleness.runs];
    const earlierReply = this.#transcript.lastReply;
    const startedGoal = (): boolean => this.goal.starts > starts;

    const disposition = await this.#send(prompt, command);
    if (cancelled.aborted) return "cancelled";
    // A command such as `/goal status` does not wait for work that was going on already.
    const waits = !isImmediate || !wasWorking || startedGoal();
    if (waits) {
      if (this.#idleness.runs === runs)
        this.#idleness.expectRun(disposition === "started" ? STARTED_RUN_MS : POSSIBLE_RUN_MS);
      await this.settled(startedGoal);
    }
    if (isImmediate && this.#editor.shown === shown && !cancelled.aborted)
      this.#editor.say(`/${command.name} is done.`);
    const reply = this.#transcript.lastReply;
    // A goal deals with its own failed replies.
    return waits && !startedGoal() && !joinsGoal && reply !== earlierReply ? stopReasonOf(reply) : "end_turn";
  }

  /** Resolves once Pi is idle and, if `awaitsGoal` holds by then, the goal has stopped. */
  async settled(awaitsGoal: () => boolean): Promise<void> {
    do {
      if (awaitsGoal()) await this.goal.stopped(this.#exit.signal);
      await this.#idleness.reached();
    } while (awaitsGoal() && this.goal.isActive);
  }

  /** Pauses the goal, and ends the model's run. */
  async interrupt(): Promise<void> {
    const { pi } = this.client;
    // It may have stopped by itself meanwhile.
    if (this.goal.isActive) await this.client.pause().catch(() => {});
    // After an abort Pi would go on with what is queued.
    if (!isOldLine(this.client)) await pi.request({ type: "clear_queue" });
    await pi.request({ type: "abort" });
  }

  async #send({ typed, attached, images }: Prompt, command: ReturnType<typeof commandIn>): Promise<string | undefined> {
    const { pi } = this.client;
    if (command?.source === "host") {
      await pi.request({ type: "compact", ...(command.rest && { customInstructions: command.rest }) });
      return undefined;
    }
    // Pi ends a command's name only at a space.
    const words = command ? `/${command.name} ${command.rest}`.trim() : typed;
    const message = command?.source === "extension" ? words : words + attached;
    const accepted = await pi.request<{ disposition?: string } | undefined>({
      type: "prompt",
      message,
      streamingBehavior: "steer",
      ...(images.length > 0 && { images }),
    });
    return accepted?.disposition;
  }

  #onNotification({ method, params }: Notification): void {
    if (method === "goal/updated" || method === "session/changed") this.#goalChanged(params.goal);
    else if (method === "goal/progress") this.#usage.noteGoal(params.goalId, params.usage);
    else if (method === "goal/activity") this.work.show(params);
    else if (method === "subagent:started") this.work.workerStarted(params.worker);
    else if (method === "subagent:complete") this.work.workerEnded(params.worker);
  }

  #goalChanged(goal: Goal | null): void {
    if (goal) this.#usage.noteGoal(goal.id, goal.usage);
    this.work.goalChanged(goal);
    this.goal.change(goal);
  }
}
