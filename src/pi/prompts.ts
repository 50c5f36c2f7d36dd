// Sending the goal's prompts to Pi, and telling them from the user's.
import type { ChatObserver, Prompt, RunOrigin } from "../controller/ports/agents.ts";
import { joined, type Message } from "../prompts/index.ts";
import { contentOf, customMessage, type ExtensionAPI, type ExtensionContext, IS_LEGACY } from "./api.ts";
import type { Lifecycle } from "./lifecycle.ts";
import { withoutKnownImages } from "./session-tree.ts";

/** How long a user's message is given to start its run before the goal goes ahead. */
const USER_START_MS = 500;
const RUN_IDS = /[\da-f]{8}-[\da-f-]{27}/g;

/** A message that entered the context since the last request. */
type Arrival = { from: "user" } | { from: "subagents"; ids: string[] };

type Listener = Pick<ChatObserver, "userSpoke" | "runBegins">;

export class Prompts {
  /** Who the current run serves. One that began before this was loaded is taken for the user's. */
  run: { servesUser: boolean; beganAt: number } = { servesUser: true, beganAt: 0 };
  readonly #pi: ExtensionAPI;
  readonly #ctx: ExtensionContext;
  readonly #life: Lifecycle;
  readonly #arrivals: Arrival[] = [];
  readonly #posts: Message[] = [];
  #userSpoke = { at: 0, starts: 0 };
  /** Pi 0.73.1 applies other extensions' additions to the system prompt only for a user's message, so the first is one. */
  #firstPrompt: "due" | "sent" | "done" = IS_LEGACY ? "due" : "done";
  /** Pi shows a user's message in full, so that one holds only the person's words. The instructions follow it. */
  #instructions: Prompt | undefined;

  constructor(pi: ExtensionAPI, ctx: ExtensionContext, life: Lifecycle, listener: Listener) {
    this.#ctx = ctx;
    this.#pi = pi;
    this.#life = life;
    pi.on("input", async ({ source, text, images }) => {
      const isTaken = source !== "extension" && (await this.#holdingForUser(() => listener.userSpoke(text, images)));
      return isTaken ? { action: "handled" } : undefined;
    });
    pi.on("before_agent_start", () => {
      this.run = { servesUser: false, beganAt: Date.now() };
      if (this.#firstPrompt === "due") this.#firstPrompt = "done";
      const parts = [this.#takeInstructions(), listener.runBegins()];
      const news = joined(...parts);
      const images = parts.flatMap((part) => part?.images ?? []);
      return news && { message: this.#forPi({ ...news, images }) };
    });
    pi.on("message_start", ({ message }) => {
      if (message.role === "user" && this.#firstPrompt === "sent") {
        this.#firstPrompt = "done";
        // Pi queued the message behind a run, which raises no before_agent_start.
        const late = this.#takeInstructions();
        if (late) this.steer(late);
      } else if (message.role === "user") this.#arrivals.push({ from: "user" });
      else if (message.role === "custom" && message.customType.startsWith("subagent")) {
        this.#arrivals.push({ from: "subagents", ids: JSON.stringify(message).match(RUN_IDS) ?? [] });
      }
    });
  }

  /** Whether the user has just sent a message whose run has not started yet. */
  get isUserAhead(): boolean {
    return this.#life.starts === this.#userSpoke.starts && Date.now() < this.#userSpoke.at + USER_START_MS;
  }

  /** What has prompted the request that is about to be sent. Call it once for each request. */
  takeOrigin(): RunOrigin {
    const arrivals = this.#arrivals.splice(0);
    const byUser = arrivals.some(({ from }) => from === "user");
    if (byUser) this.run = { ...this.run, servesUser: true };
    const subagents = arrivals.flatMap((arrival) => (arrival.from === "subagents" ? arrival.ids : []));
    return { byUser, subagents, beganAt: this.run.beganAt };
  }

  /** The current run has become the goal's. */
  claimRun(): void {
    this.run = { ...this.run, servesUser: false };
  }

  startRun(message: Prompt): void {
    this.#flushPosts();
    if (this.#firstPrompt === "due") {
      this.#firstPrompt = "sent";
      this.#instructions = message.summary ? message : undefined;
      this.#pi.sendUserMessage(message.summary || contentOf(message), { deliverAs: "followUp" });
    } else {
      this.#firstPrompt = "done";
      this.#instructions = undefined;
      this.#pi.sendMessage(this.#forPi(message), { triggerTurn: true });
    }
  }

  /** Only where a request is sure to follow, so that nothing stays behind in Pi's queue. */
  steer(message: Prompt): void {
    this.#pi.sendMessage(this.#forPi(message), { deliverAs: "steer" });
  }

  /** Adds a message to the transcript as soon as that starts no request. */
  post(message: Message): void {
    const life = this.#life;
    this.#posts.push(message);
    if (!life.isBusy) this.#flushPosts();
    else void life.changes.until(() => !life.isBusy).then(() => this.#flushPosts());
  }

  #forPi(message: Prompt): ReturnType<typeof customMessage> {
    return customMessage(withoutKnownImages(this.#ctx, message));
  }

  #takeInstructions(): Prompt | undefined {
    const instructions = this.#instructions;
    this.#instructions = undefined;
    return instructions;
  }

  #flushPosts(): void {
    for (const message of this.#life.isGone ? [] : this.#posts.splice(0)) {
      this.#pi.sendMessage(customMessage(message), { triggerTurn: false });
    }
  }

  /** Keeps the goal from starting a run while the controller looks at the user's message. */
  async #holdingForUser(decide: () => Promise<boolean>): Promise<boolean> {
    const noteTime = (): void => {
      this.#userSpoke = { at: Date.now(), starts: this.#life.starts };
    };
    if (!this.#life.isBusy) noteTime();
    const holding = setInterval(noteTime, USER_START_MS / 2);
    return decide().finally(() => clearInterval(holding));
  }
}
