// Puts a session's controller together with no Pi, for goalctl and MCP. It can do all but start work.
import { basename } from "node:path";
import { Engine } from "../controller/engine.ts";
import { createCall } from "../controller/methods/index.ts";
import type { MainAgent, Runner } from "../controller/ports/agents.ts";
import { logBug } from "../os/bug-log.ts";
import { folderOfSession } from "../os/paths.ts";
import { startTimeOf, sweep } from "../os/processes.ts";
import { GoalError } from "../protocol/errors.ts";
import type { Call } from "../protocol/types.ts";
import { createEndpoint, type Endpoint } from "../rpc/endpoint.ts";
import { diskFolder } from "../store/folder.ts";
import { ProjectHistory } from "../store/history.ts";
import { Journal } from "../store/journal.ts";
import type { SessionFacts } from "../store/row-of-goal.ts";
import { workspacePorts } from "../workspace/index.ts";
import { shellFromSettings } from "./shell-from-settings.ts";

/** These may make a goal active, or must ask Pi for its models. */
const NEED_PI: string[] = [
  "goal/enqueue",
  "goal/create",
  "goal/update",
  "goal/resume",
  "goal/reopen",
  "goal/steer",
  "goal/skip",
];

const crashed = async (): ReturnType<Runner["run"]> => ({ kind: "crashed", error: "No Pi runs." });
const NO_AGENT: MainAgent = { servesUser: false, idle: async () => {}, run: crashed, post() {} };
const NO_RUNNER: Runner = { isAvailable: async () => false, run: crashed, release: async () => {} };

export interface StoredController {
  endpoint: Endpoint;
  /** Ends what it is doing, and frees the journal's lock. */
  close(): Promise<void>;
}

/** Its first request takes the journal's lock. While another process has that, it only reads. */
export function openStoredSession(session: SessionFacts & { file: string }): StoredController {
  const { cwd, file } = session;
  const history = new ProjectHistory(session);
  const engine = new Engine({
    cwd,
    store: new Journal(diskFolder(folderOfSession(file)), undefined, history),
    history,
    main: NO_AGENT,
    runners: { pi: NO_RUNNER, "pi-subagents": NO_RUNNER },
    ...workspacePorts(() => shellFromSettings(session)),
    model: () => undefined,
    settings: () => ({}),
    workerTemplate: () => undefined,
    reportSpend() {},
    sweep,
    subagentSurvives: (_, pid) => startTimeOf(pid) !== undefined,
    assertPiCanRun() {},
    turnCap: () => Infinity,
    logBug,
  });
  const anyCall = createCall(engine, { pi: { version: "none" }, session: { id: basename(file), file, cwd } });
  const call: Call = async (method, params) => {
    if (NEED_PI.includes(method)) throw new GoalError("unavailable", `${method} needs a running Pi.`);
    return anyCall(method, params);
  };
  return { endpoint: createEndpoint(call), close: () => engine.close() };
}
