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
import type { Engine } from "../engine.ts";
import * as commands from "./commands.ts";
import * as queries from "./queries.ts";

type Handlers = { [M in MethodName]: (params: Params<M>) => Promise<Result<M>> };

/** The one way into the controller: validation, then the method's place in the queue. */
export function createCall(engine: Engine, about: Pick<InitializeResult, "pi" | "session">): Call {
  const queued =
    <P, R>(intent: Parameters<Engine["enqueue"]>[0], method: (engine: Engine, params: P) => R | Promise<R>) =>
    (params: P): Promise<R> =>
      engine.enqueue(intent, () => method(engine, params));

  const handlers: Handlers = {
    async initialize() {
      const runners: RunnerName[] = (await engine.ports.runners["pi-subagents"].isAvailable())
        ? ["pi", "pi-subagents"]
        : ["pi"];
      return {
        protocolVersion: 1,
        server: PACKAGE,
        ...about,
        capabilities: { modes: ["solo", "worker", "pipeline", "backlog"], runners },
      };
    },
    "rpc.discover": async () => readSchemaFile("openrpc.json") as DiscoverResult,
    "goal/create": queued("create", commands.create),
    "goal/get": queued("read", queries.get),
    "goal/update": queued("write", commands.update),
    "goal/pause": queued("write", commands.pause),
    "goal/resume": queued("write", commands.resume),
    "goal/steer": queued("write", commands.steer),
    "goal/complete": queued("write", commands.complete),
    "goal/clear": queued("write", commands.clear),
    "goal/wait": (params) => queries.wait(engine, params),
    "goal/events": queued("read", queries.events),
    "goal/skip": queued("write", commands.skip),
    "goal/artifacts": queued("read", queries.artifacts),
    "worker/status": queued("read", queries.workerStatus),
    "worker/stop": queued("write", queries.workerStop),
  };

  return validating((method, params) => handlers[method](params));
}
