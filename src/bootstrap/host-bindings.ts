import { loadInTurn } from "../async/lazy.ts";
import { type ExtensionAPI, isHeadless } from "../pi/api.ts";
import { messageOf } from "../protocol/errors.ts";
import { CHANNEL, type Notification } from "../protocol/types.ts";
import { notificationText, type Outlet, Subscriber } from "../rpc/subscriber.ts";
import { stripControls } from "../text/strings.ts";
import type { CommandContext, Extension, Started } from "../ui/context.ts";
import { isTerminal } from "../ui/dialogs.ts";
import { showGoal } from "../ui/display.ts";
import { Notifier } from "../ui/notifier.ts";
import { stateFileWriter } from "../ui/state-file.ts";
import { BUS, type Hosts } from "./host-connections.ts";
import { openSession, type SessionController } from "./session-controller.ts";

/** The load of the extension that the bindings belong to. */
interface Owner extends Pick<Extension, "say" | "setting"> {
  readonly pi: ExtensionAPI;
  readonly hosts: Hosts;
  readonly isOver: boolean;
  onGoal(): void;
}

export interface HostBindings extends CommandContext, Pick<SessionController, "subagents"> {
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

export async function bindHosts(extension: Owner, started: Started): Promise<HostBindings> {
  const { pi, hosts } = extension;
  const { ctx, ui } = started;
  const session = await openSession(pi, ctx, started.settings, started.reason === "fork");
  const { endpoint, engine, dialogs } = session;
  const { ledger } = engine;
  const writeState = stateFileWriter(pi, ctx.cwd, extension.say);
  const hideGoal = showGoal(session, ctx);
  const notifier = new Notifier(ledger.view(), (sequence) => {
    if (isTerminal(started) && process.stdout.isTTY) process.stdout.write(sequence);
  });

  const channel: Outlet = {
    send: (text) => ui.setStatus(CHANNEL, text),
    isBlocked: () => process.stdout.writableLength > 0,
  };
  if (hosts.channel) hosts.channel.outlet = channel;
  const bus = new Subscriber({
    send(text) {
      if (extension.isOver) return;
      // Parsed anew, since a message shares objects with the controller's state.
      const message = JSON.parse(text);
      pi.events.emit(BUS.message, message);
      if (message.method?.startsWith("subagent:")) pi.events.emit(message.method, message.params);
    },
    isBlocked: () => false,
  });
  const tellHosts = (notification: Notification): void => {
    const text = notificationText(notification);
    hosts.channel?.notify(notification, text);
    hosts.socket?.broadcast(notification);
    bus.notify(notification, text);
  };
  const publish = (notification: Notification): void => {
    if (notification.method === "goal/updated") {
      writeState(notification.params.goal);
      notifier.goalChanged(notification.params.goal);
    }
    if (ledger.goal) extension.onGoal();
    tellHosts(notification);
  };
  ledger.subscribe(publish);
  ledger.activity.onItem = (params) => tellHosts({ method: "goal/activity", params });
  dialogs.askHosts = (dialog, signal) => hosts.socket?.ask(dialog, signal);
  writeState(ledger.view());
  if (ledger.goal) extension.onGoal();

  const isSuccessor = hosts.endpoint !== undefined;
  hosts.endpoint = endpoint;
  if (isSuccessor)
    publish({ method: "session/changed", params: { session: session.info, goal: ledger.view(), seq: ledger.seq } });
  if (!hosts.socket && (pi.getFlag("goal-socket") || extension.setting("socket") === true)) {
    const { serveSocket } = await loadInTurn(() => import("../rpc/socket.ts"));
    await serveSocket((text, caller) => (hosts.endpoint ?? endpoint)(text, caller)).then(
      (socket) => Object.assign(hosts, { socket }),
      (error: unknown) =>
        extension.say(stripControls(`The goal socket could not be opened: ${messageOf(error)}`), "error"),
    );
  }

  const headless = isHeadless(ctx)
    ? new (await loadInTurn(() => import("../ui/headless.ts"))).Headless(pi, ctx, session)
    : undefined;
  const bindings: HostBindings = {
    ...session,
    ...started,
    ui: dialogs.plainUi,
    pi,
    say: extension.say,
    notifier,
    headless,
    receiveFromChannel(text) {
      hosts.channel ??= new Subscriber(channel);
      void endpoint(text, hosts.channel).then((answer) => answer && channel.send(answer));
    },
    receiveFromBus(message) {
      void endpoint(textOf(message), bus).then((answer) => answer && bus.outlet.send(answer));
    },
    async close(isQuitting) {
      if (isQuitting) await headless?.finishBeforeExit();
      await session.close();
      hideGoal();
      headless?.report();
      // Lets the answers to requests that were in flight go out.
      await new Promise(setImmediate);
      if (isQuitting) hosts.socket?.close();
    },
  };
  if (started.reason === "startup" && (pi.getFlag("ralplan") || pi.getFlag("brainstorm"))) {
    await (await loadInTurn(() => import("../ui/commands.ts"))).runStartupFlags(bindings);
  }
  return bindings;
}
