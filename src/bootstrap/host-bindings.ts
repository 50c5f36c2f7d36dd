// Joins a session's controller to everyone who watches or steers it.
import { resolve } from "node:path";
import { replaceFile } from "../os/atomic-write.ts";
import { isHeadless } from "../pi/api.ts";
import { messageOf } from "../protocol/errors.ts";
import { CHANNEL, type Goal, type Notification } from "../protocol/types.ts";
import { notificationText } from "../rpc/endpoint.ts";
import { stripControls } from "../text/strings.ts";
import { showGoal } from "../ui/display.ts";
import type { Headless } from "../ui/headless.ts";
import { BUS } from "./host-connections.ts";
import type { LazyExtension, Started } from "./lazy-extension.ts";
import { openSession, type SessionController } from "./session-controller.ts";

export interface HostBindings extends Omit<SessionController, "close">, Started {
  instance: LazyExtension;
  /** Set in print and JSON mode. */
  headless: Headless | undefined;
  /** Set while the model's replies are searched for a goal block. */
  endBrainstorm?: (() => void) | undefined;
  receiveFromChannel(text: string): void;
  receiveFromBus(message: unknown): void;
  close(isQuitting: boolean): Promise<void>;
}

/** What JSON cannot hold is answered like any other text that is not JSON. */
function textOf(message: unknown): string {
  try {
    return typeof message === "string" ? message : (JSON.stringify(message) ?? "");
  } catch {
    return "";
  }
}

function stateFileWriter(instance: LazyExtension, cwd: string): (goal: Goal | null) => void {
  const path = instance.pi.getFlag("goal-state-file");
  let hasFailed = false;
  return (goal) => {
    try {
      if (typeof path === "string") replaceFile(resolve(cwd, path), `${JSON.stringify({ version: 1, goal })}\n`);
    } catch (error) {
      if (!hasFailed)
        instance.say(stripControls(`--goal-state-file could not be written: ${messageOf(error)}`), "error");
      hasFailed = true;
    }
  };
}

export async function bindHosts(instance: LazyExtension, started: Started): Promise<HostBindings> {
  const { pi, hosts } = instance;
  const { ctx, ui } = started;
  const session = await openSession(pi, ctx, started.settings, started.reason === "fork");
  const { endpoint, engine } = session;
  const { ledger } = engine;
  const writeState = stateFileWriter(instance, ctx.cwd);
  const hideGoal = showGoal(session, ctx);

  const publish = (notification: Notification): void => {
    const text = notificationText(notification);
    if (hosts.channelIsOpen) ui.setStatus(CHANNEL, text);
    hosts.socket?.broadcast(text);
    if (notification.method === "goal/updated") writeState(notification.params.goal);
    if (ledger.goal) instance.onGoal();
    // A copy, since it shares objects with the controller's state.
    const copy: Notification = JSON.parse(text);
    pi.events.emit(BUS.message, copy);
    if (copy.method.startsWith("subagent:")) pi.events.emit(copy.method, copy.params);
  };
  ledger.subscribe(publish);
  writeState(ledger.view());
  if (ledger.goal) instance.onGoal();

  const isSuccessor = hosts.endpoint !== undefined;
  hosts.endpoint = endpoint;
  if (isSuccessor)
    publish({ method: "session/changed", params: { session: session.info, goal: ledger.view(), seq: ledger.seq } });
  if (!hosts.socket && (pi.getFlag("goal-socket") || instance.setting("socket") === true)) {
    const { serveSocket } = await import("../rpc/socket.ts");
    await serveSocket((text) => (hosts.endpoint ?? endpoint)(text)).then(
      (socket) => Object.assign(hosts, { socket }),
      (error: unknown) =>
        instance.say(stripControls(`The goal socket could not be opened: ${messageOf(error)}`), "error"),
    );
  }

  const app: HostBindings = {
    ...session,
    ...started,
    instance,
    headless: isHeadless(ctx) ? new (await import("../ui/headless.ts")).Headless(pi, ctx, session) : undefined,
    receiveFromChannel(text) {
      hosts.channelIsOpen = true;
      void endpoint(text).then((answer) => answer && ui.setStatus(CHANNEL, answer));
    },
    receiveFromBus(message) {
      void endpoint(textOf(message)).then(
        (answer) => answer && !instance.isOver && pi.events.emit(BUS.message, JSON.parse(answer)),
      );
    },
    async close(isQuitting) {
      if (isQuitting) await app.headless?.finishBeforeExit();
      await session.close();
      hideGoal();
      app.headless?.report();
      // Lets the answers to requests that were in flight go out.
      await new Promise(setImmediate);
      if (isQuitting) hosts.socket?.close();
    },
  };
  if (started.reason === "startup" && (pi.getFlag("ralplan") || pi.getFlag("brainstorm"))) {
    await (await import("../ui/commands.ts")).runStartupFlags(app);
  }
  return app;
}
