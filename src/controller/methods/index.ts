import { MODE_NAMES } from "../../goal/modes.ts";
import { PACKAGE } from "../../protocol/package.ts";
import { readSchemaFile } from "../../protocol/schema.ts";
import type {
  Call,
  DiscoverResult,
  InitializeResult,
  MethodName,
  Params,
  Result,
  RunnerName,
} from "../../protocol/types.ts";
import { validating } from "../../protocol/validate.ts";
import type { Engine, Intent, RequestContext } from "../engine.ts";
import { attempts } from "./attempts.ts";
import { clear } from "./clear.ts";
import { complete } from "./complete.ts";
import { create } from "./create.ts";
import { diff } from "./diff.ts";
import { discard } from "./discard.ts";
import { events } from "./events.ts";
import { get } from "./get.ts";
import { log } from "./log.ts";
import { pause } from "./pause.ts";
import { reopen } from "./reopen.ts";
import { resume } from "./resume.ts";
import { skip } from "./skip.ts";
import { steer } from "./steer.ts";
import { update } from "./update.ts";
import { wait } from "./wait.ts";
import { workerStatus, workerStop } from "./workers.ts";

type Handlers = { [M in MethodName]: (params: Params<M>, signal?: AbortSignal) => Promise<Result<M>> };

/** The one way into the controller: validation, then the method's place in the queue. */
export function createCall(engine: Engine, about: Pick<InitializeResult, "pi" | "session">): Call {
  const queued =
    <P extends object, R>(intent: Intent, method: (context: RequestContext, params: P) => R | Promise<R>) =>
    (params: P): Promise<R> => {
      const { id, goalId = id } = params as { id?: string; goalId?: string };
      return engine.enqueue(intent, (context) => method(context, params), goalId);
    };

  // The methods that need the code of a backlog or a pipeline load on first use.
  const handlers: Handlers = {
    async initialize() {
      const hasSubagents = await engine.ports.runners["pi-subagents"].isAvailable();
      const runners: RunnerName[] = hasSubagents ? ["pi", "pi-subagents"] : ["pi"];
      return { protocolVersion: 1, server: PACKAGE, ...about, capabilities: { modes: MODE_NAMES, runners } };
    },
    "rpc.discover": async () => readSchemaFile("openrpc.json") as DiscoverResult,
    "goal/create": queued("create", create),
    "goal/get": queued("read", get),
    "goal/update": queued("write", update),
    "goal/pause": queued("interrupt", pause),
    "goal/resume": queued("write", resume),
    "goal/steer": queued("write", steer),
    "goal/complete": queued("interrupt", complete),
    "goal/clear": queued("clear", clear),
    "goal/wait": (params, signal) => wait(engine, params, signal),
    "goal/events": queued("read", events),
    "goal/enqueue": queued("write", async (context, params) => (await import("./enqueue.ts")).enqueue(context, params)),
    "goal/skip": queued("write", skip),
    "goal/log": queued("read", log),
    "goal/artifacts": queued("read", async (context, params) =>
      (await import("./artifacts.ts")).artifacts(context, params),
    ),
    "goal/attempts": queued("read", attempts),
    "goal/diff": queued("read", diff),
    "goal/rollback": queued("write", async (context, params) =>
      (await import("./rollback.ts")).rollback(context, params),
    ),
    "goal/reopen": queued("write", reopen),
    "goal/accept": queued("write", async (context, params) => (await import("./accept.ts")).accept(context, params)),
    "goal/discard": queued("interrupt", discard),
    "goal/list": async ({ limit = 50 }) => ({ goals: engine.ports.history.list(limit) }),
    "worker/status": queued("read", workerStatus),
    "worker/stop": queued("write", workerStop),
  };

  return validating((method, params, options) => handlers[method](params, options?.signal));
}
