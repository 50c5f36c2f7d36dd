import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import {
  type ExtensionAPI,
  type ExtensionContext,
  type ExtensionUIContext,
  type PiSettings,
  piSettings,
  startingProvider,
} from "../pi/api.ts";
import type { GoalSettings } from "../protocol/types.ts";
import type { StartedEvent } from "../workers/subagents/tracker.ts";
import type { HostBindings } from "./host-bindings.ts";
import { BUS, type Hosts, handOver, takeOver } from "./host-connections.ts";

const FLAGS_THAT_NEED_THE_APP = [
  "goal-socket",
  "goal-state-file",
  "goal-max-turns",
  "goal-evaluator-timeout",
  "ralplan",
  "brainstorm",
];

export interface Started {
  ctx: ExtensionContext;
  /** Kept apart from `ctx`, because it still works after the session is gone. */
  ui: ExtensionUIContext;
  hasUI: boolean;
  reason: string;
  settings: PiSettings;
}

/** One load of the extension, which serves one session. */
export class LazyExtension {
  readonly pi: ExtensionAPI;
  hosts: Hosts = { channelIsOpen: false };
  onStart = (): void => {};
  /** Called whenever the session has a goal. */
  onGoal = (): void => {};
  isOver = false;
  #started: Started | undefined;
  #announceStart = (_: Started): void => {};
  readonly #start = new Promise<Started>((resolve) => {
    this.#announceStart = resolve;
  });
  #app: Promise<HostBindings> | undefined;

  constructor(pi: ExtensionAPI) {
    this.pi = pi;
    const subscriptions = [
      pi.events.on(BUS.request, (message) => void this.app().then((app) => app.receiveFromBus(message))),
      pi.events.on(
        "subagent:async-started",
        (event) => void this.app().then((app) => app.subagents.started(event as StartedEvent)),
      ),
    ];
    pi.on("tool_call", async ({ toolName }) => {
      if (toolName === "subagent") await this.app();
    });
    pi.on("session_start", ({ reason }, ctx) => this.#begin(reason, ctx));
    pi.on("resources_discover", () => {
      // A skill costs context in every request, so only those who set the pipeline up get it.
      const skills = fileURLToPath(new URL("../../skills", import.meta.url));
      return this.#started?.settings.ralplan ? { skillPaths: [skills] } : undefined;
    });
    pi.on("session_shutdown", async ({ reason, targetSessionFile }, ctx) => {
      const file = ctx.sessionManager.getSessionFile();
      await (await this.#app)?.close(reason === "quit");
      this.isOver = true;
      for (const unsubscribe of subscriptions) unsubscribe();
      if (reason !== "quit") handOver(targetSessionFile ?? file, this.hosts);
    });
  }

  /** Unchecked, for what must be known before the app loads. */
  setting<K extends keyof GoalSettings>(key: K): GoalSettings[K] | undefined {
    return (this.#started?.settings.goal as GoalSettings | undefined)?.[key];
  }

  app(): Promise<HostBindings> {
    this.#app ??= Promise.all([import("./host-bindings.ts"), this.#start]).then(([{ bindHosts }, started]) =>
      bindHosts(this, started),
    );
    return this.#app;
  }

  /** Tells the person, wherever they are. `text` must be safe to print. */
  say(text: string, level: "info" | "warning" | "error" = "info"): void {
    if (this.#started?.hasUI) this.#started.ui.notify(text, level);
    else process.stderr.write(`${text}\n`);
  }

  async #begin(reason: string, ctx: ExtensionContext): Promise<void> {
    // Pi 0.73.1 starts a replacement session twice.
    if (this.#started) return;
    const { pi } = this;
    const file = ctx.sessionManager.getSessionFile();
    const settings = piSettings(pi, ctx.cwd);
    startingProvider(ctx);
    this.#started = { ctx, ui: ctx.ui, hasUI: ctx.hasUI, reason, settings };
    const inherited = reason === "startup" ? undefined : takeOver(file);
    this.hosts = inherited ?? this.hosts;
    this.#announceStart(this.#started);
    this.onStart();
    const mayHaveGoal = existsSync(`${file}.goal`) || ctx.sessionManager.getHeader()?.parentSession;
    const hasHosts = inherited?.channelIsOpen || inherited?.socket || this.setting("socket");
    if (mayHaveGoal || hasHosts || FLAGS_THAT_NEED_THE_APP.some((flag) => pi.getFlag(flag))) await this.app();
    if (settings.goal !== undefined || settings.ralplan !== undefined) {
      for (const message of (await import("../pi/settings.ts")).settingsFaults(settings)) this.say(message, "error");
    }
  }
}
