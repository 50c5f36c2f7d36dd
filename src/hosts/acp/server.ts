// goalctl acp: the Agent Client Protocol's methods, on stdio.
import { Writable } from "node:stream";
import {
  agent,
  DEFAULT_MAX_MESSAGE_BYTES,
  ndJsonStream,
  PROTOCOL_VERSION,
  RequestError,
  type Stream,
} from "@agentclientprotocol/sdk";
import { GoalError, messageOf } from "../../protocol/errors.ts";
import { PACKAGE } from "../../protocol/package.ts";
import { readLines } from "../../text/lines.ts";
import { type LaunchOptions, onEndSignal } from "../launch.ts";
import { CONTROL_METHOD, controlParams, goalCapability } from "./goal-extension.ts";
import { Sessions } from "./sessions.ts";
import { authMethods, LOGIN_FLAG, signIn } from "./sign-in.ts";

/** The SDK hangs up on a message that is too long. Cut short here, it is answered as one that does not parse. */
function stdio(): Stream {
  const input = new ReadableStream<Uint8Array>({
    start(lines) {
      readLines(process.stdin, (line) => lines.enqueue(Buffer.from(`${line}\n`)), DEFAULT_MAX_MESSAGE_BYTES);
    },
  });
  return ndJsonStream(Writable.toWeb(process.stdout), input, { maxMessageBytes: 4 * DEFAULT_MAX_MESSAGE_BYTES });
}

/** Editors show an error's message, in which the SDK would put only "Internal error". */
async function answer<T>(action: () => T | Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (error) {
    if (error instanceof RequestError) throw error;
    // The contract's own codes mean other things in ACP, so they go in `data`.
    const { code } =
      error instanceof GoalError && error.kind === "invalid_params" ? error : RequestError.internalError();
    throw new RequestError(code, messageOf(error), error instanceof GoalError ? error.data : undefined);
  }
}

export async function serveAcp(options: LaunchOptions & { login?: boolean }): Promise<void> {
  // An editor adds the flag to the end of the command line, which may be among Pi's arguments.
  const piArgs = options.piArgs.filter((word) => word !== LOGIN_FLAG);
  if (options.login || piArgs.length < options.piArgs.length) return signIn({ ...options, piArgs });

  const sessions = new Sessions(options);
  const connection = agent({ name: PACKAGE.name })
    .onRequest("initialize", ({ params: { clientCapabilities = {} } }) => {
      sessions.capabilities = clientCapabilities;
      return {
        protocolVersion: PROTOCOL_VERSION,
        agentInfo: { ...PACKAGE, title: "Pi with goals" },
        agentCapabilities: {
          loadSession: true,
          promptCapabilities: { image: true, embeddedContext: true },
          mcpCapabilities: { http: true },
          sessionCapabilities: { list: {}, resume: {}, close: {} },
        },
        authMethods: authMethods(clientCapabilities),
        _meta: goalCapability(clientCapabilities),
      };
    })
    // Pi keeps the credentials, and session/new finds out whether it has any.
    .onRequest("authenticate", () => ({}))
    .onRequest("session/new", ({ params, client }) => answer(() => sessions.create(client, params)))
    .onRequest("session/load", ({ params, client }) => answer(() => sessions.load(client, params, { replays: true })))
    .onRequest("session/resume", ({ params, client }) =>
      answer(() => sessions.load(client, params, { replays: false })),
    )
    .onRequest("session/list", ({ params }) => answer(() => sessions.list(params)))
    .onRequest("session/close", ({ params }) => answer(() => sessions.close(params.sessionId)))
    .onRequest("session/set_config_option", ({ params }) =>
      answer(() => sessions.get(params.sessionId).configure(params)),
    )
    .onRequest("session/prompt", ({ params, signal }) =>
      answer(() => sessions.get(params.sessionId).prompt(params.prompt, signal)),
    )
    .onRequest(CONTROL_METHOD, controlParams, ({ params }) =>
      answer(() => sessions.get(params.sessionId).control(params)),
    )
    .onNotification("session/cancel", ({ params }) => sessions.cancel(params.sessionId))
    .connect(stdio());

  await new Promise<void>((resolve) => {
    process.stdin.on("end", resolve);
    process.stdout.on("error", () => resolve());
    void connection.closed.then(resolve);
    onEndSignal(resolve);
  });
  await sessions.closeAll();
  process.stdin.destroy();
}
