import { onFirstUse } from "../../async/lazy.ts";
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
import { clear } from "./clear.ts";
import { create } from "./create.ts";
import { events } from "./events.ts";
import { get } from "./get.ts";
import { pause } from "./pause.ts";
import { resume } from "./resume.ts";
import { steer } from "./steer.ts";
import { update } from "./update.ts";
import { wait } from "./wait.ts";
import { workerStatus, workerStop } from "./workers.ts";

type Handlers = { [M in MethodName]: (params: Params<M>, signal?: AbortSignal) => Promise<Result<M>> };

type Method<P, R> = (context: RequestContext, params: P) => R | Promise<R>;

/** The one way into the controller: validation, then the method's place in the queue. */
export function createCall(engine: Engine, about: Pick<InitializeResult, "pi" | "session">): Call {
  const queued =
    <P extends object, R>(intent: Intent, method: Method<P, R>) =>
    (params: P): Promise<R> => {
      const { id, goalId = id } = params as { id?: string; goalId?: string };
      return engine.enqueue(intent, (context) => method(context, params), goalId);
    };
  /** For a method that most sessions never call. */
  const later = <P extends object, R>(intent: Intent, load: () => Promise<Method<P, R>>) => {
    const loadMethod = onFirstUse(load);
    return queued<P, R>(intent, async (context, params) => (await loadMethod())(context, params));
  };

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
    "goal/complete": later("interrupt", async () => (await import("./complete.ts")).complete),
    "goal/clear": queued("clear", clear),
    "goal/wait": (params, signal) => wait(engine, params, signal),
    "goal/events": queued("read", events),
    "goal/enqueue": later("write", async () => (await import("./enqueue.ts")).enqueue),
    "goal/skip": later("write", async () => (await import("./skip.ts")).skip),
    "goal/log": later("read", async () => (await import("./log.ts")).log),
    "goal/artifacts": later("read", async () => (await import("./artifacts.ts")).artifacts),
    "goal/attempts": later("read", async () => (await import("./attempts.ts")).attempts),
    "goal/diff": later("read", async () => (await import("./diff.ts")).diff),
    "goal/rollback": later("write", async () => (await import("./rollback.ts")).rollback),
    "goal/reopen": later("write", async () => (await import("./reopen.ts")).reopen),
    "goal/accept": later("write", async () => (await import("./accept.ts")).accept),
    "goal/discard": later("interrupt", async () => (await import("./discard.ts")).discard),
    "goal/list": async ({ limit = 50 }) => ({ goals: engine.ports.history.list(limit) }),
    "worker/status": queued("read", workerStatus),
    "worker/stop": queued("write", workerStop),
  };

  return validating((method, params, options) => handlers[method](params, options?.signal));
}
