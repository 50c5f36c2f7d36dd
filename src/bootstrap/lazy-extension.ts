import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { loadInTurn } from "../async/lazy.ts";
import { folderOfSession } from "../os/paths.ts";
import { type ExtensionAPI, type ExtensionContext, piSettings, startingProvider } from "../pi/api.ts";
import { rememberParent } from "../pi/parent.ts";
import type { GoalSettings } from "../protocol/types.ts";
import type { Extension, Say, Started } from "../ui/context.ts";
import type { StartedEvent } from "../workers/subagents/tracker.ts";
import type { HostBindings } from "./host-bindings.ts";
import { BUS, type Hosts, handOver, takeOver } from "./host-connections.ts";

const FLAGS_THAT_NEED_THE_CONTROLLER = [
  "goal-socket",
  "goal-state-file",
  "goal-max-turns",
  "goal-evaluator-timeout",
  "ralplan",
  "brainstorm",
];

/** One load of the extension, which serves one session. It loads the controller when that is first needed. */
export class LazyExtension implements Extension {
  readonly pi: ExtensionAPI;
  hosts: Hosts = {};
  onStart = (): void => {};
  /** Called whenever the session has a goal. */
  onGoal = (): void => {};
  isOver = false;
  #started: Started | undefined;
  #announceStart = (_: Started): void => {};
  readonly #start = new Promise<Started>((resolve) => {
    this.#announceStart = resolve;
  });
  #bindings: Promise<HostBindings> | undefined;

  constructor(pi: ExtensionAPI) {
    this.pi = pi;
    const subscriptions = [
      pi.events.on(BUS.request, (message) => void this.load().then((bindings) => bindings.receiveFromBus(message))),
      pi.events.on(
        "subagent:async-started",
        (event) => void this.load().then((bindings) => bindings.subagents.started(event as StartedEvent)),
      ),
    ];
    pi.on("tool_call", async ({ toolName }) => {
      if (toolName === "subagent") await this.load();
    });
    pi.on("session_start", ({ reason }, ctx) => this.#begin(reason, ctx));
    pi.on("resources_discover", () => {
      // A skill costs context in every request, so only those who set the pipeline up get it.
      const skills = fileURLToPath(new URL("../../skills", import.meta.url));
      return this.#started?.settings.ralplan ? { skillPaths: [skills] } : undefined;
    });
    pi.on("session_shutdown", async ({ reason, targetSessionFile }, ctx) => {
      const file = ctx.sessionManager.getSessionFile();
      await (await this.#bindings)?.close(reason === "quit");
      this.isOver = true;
      for (const unsubscribe of subscriptions) unsubscribe();
      if (reason !== "quit") handOver(targetSessionFile ?? file, this.hosts);
    });
  }

  setting<K extends keyof GoalSettings>(key: K): GoalSettings[K] | undefined {
    return (this.#started?.settings.goal as GoalSettings | undefined)?.[key];
  }

  load(): Promise<HostBindings> {
    this.#bindings ??= Promise.all([loadInTurn(() => import("./host-bindings.ts")), this.#start]).then(
      ([{ bindHosts }, started]) => bindHosts(this, started),
    );
    return this.#bindings;
  }

  readonly say: Say = (text, level = "info") => {
    if (this.#started?.hasUI) this.#started.ui.notify(text, level);
    else process.stderr.write(`${text}\n`);
  };

  async #begin(reason: string, ctx: ExtensionContext): Promise<void> {
    // Pi 0.73.1 starts a replacement session twice.
    if (this.#started) return;
    const { pi } = this;
    const file = ctx.sessionManager.getSessionFile();
    const settings = piSettings(pi, ctx.cwd);
    startingProvider(ctx);
    this.#started = { ctx, ui: ctx.ui, hasUI: ctx.hasUI, reason, settings };
    const remembering = rememberParent(pi, ctx, () => this.onGoal());
    const inherited = reason === "startup" ? undefined : takeOver(file);
    this.hosts = inherited ?? this.hosts;
    this.#announceStart(this.#started);
    this.onStart();
    await remembering;
    const mayHaveGoal = (file && existsSync(folderOfSession(file))) || ctx.sessionManager.getHeader()?.parentSession;
    const hasHosts = inherited?.channel || inherited?.socket || this.setting("socket");
    if (mayHaveGoal || hasHosts || FLAGS_THAT_NEED_THE_CONTROLLER.some((flag) => pi.getFlag(flag))) await this.load();
    if (settings.goal !== undefined || settings.ralplan !== undefined) {
      for (const message of (await loadInTurn(() => import("../pi/settings.ts"))).settingsFaults(settings))
        this.say(message, "error");
    }
  }
}
