import { type ExtensionAPI, isHeadless } from "../pi/api.ts";
import { messageOf } from "../protocol/errors.ts";
import { CHANNEL, type Notification } from "../protocol/types.ts";
import { notificationText } from "../rpc/endpoint.ts";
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
  const { endpoint, engine } = session;
  const { ledger } = engine;
  const writeState = stateFileWriter(pi, ctx.cwd, extension.say);
  const hideGoal = showGoal(session, ctx);
  const notifier = new Notifier(ledger.view(), (sequence) => {
    if (isTerminal(started) && process.stdout.isTTY) process.stdout.write(sequence);
  });

  const publish = (notification: Notification): void => {
    const text = notificationText(notification);
    if (hosts.channelIsOpen) ui.setStatus(CHANNEL, text);
    hosts.socket?.broadcast(text);
    if (notification.method === "goal/updated") {
      writeState(notification.params.goal);
      notifier.goalChanged(notification.params.goal);
    }
    if (ledger.goal) extension.onGoal();
    // A copy, since it shares objects with the controller's state.
    const copy: Notification = JSON.parse(text);
    pi.events.emit(BUS.message, copy);
    if (copy.method.startsWith("subagent:")) pi.events.emit(copy.method, copy.params);
  };
  ledger.subscribe(publish);
  writeState(ledger.view());
  if (ledger.goal) extension.onGoal();

  const isSuccessor = hosts.endpoint !== undefined;
  hosts.endpoint = endpoint;
  if (isSuccessor)
    publish({ method: "session/changed", params: { session: session.info, goal: ledger.view(), seq: ledger.seq } });
  if (!hosts.socket && (pi.getFlag("goal-socket") || extension.setting("socket") === true)) {
    const { serveSocket } = await import("../rpc/socket.ts");
    await serveSocket((text) => (hosts.endpoint ?? endpoint)(text)).then(
      (socket) => Object.assign(hosts, { socket }),
      (error: unknown) =>
        extension.say(stripControls(`The goal socket could not be opened: ${messageOf(error)}`), "error"),
    );
  }

  const headless = isHeadless(ctx) ? new (await import("../ui/headless.ts")).Headless(pi, ctx, session) : undefined;
  const bindings: HostBindings = {
    ...session,
    ...started,
    pi,
    say: extension.say,
    notifier,
    headless,
    receiveFromChannel(text) {
      hosts.channelIsOpen = true;
      void endpoint(text).then((answer) => answer && ui.setStatus(CHANNEL, answer));
    },
    receiveFromBus(message) {
      void endpoint(textOf(message)).then(
        (answer) => answer && !extension.isOver && pi.events.emit(BUS.message, JSON.parse(answer)),
      );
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
    await (await import("../ui/commands.ts")).runStartupFlags(bindings);
  }
  return bindings;
}
