// The ways into a controller. They load with the first request, which a session that only shows its goal never makes.
import { loadInTurn } from "../async/lazy.ts";
import type { Engine } from "../controller/engine.ts";
import type { Call, InitializeResult } from "../protocol/types.ts";
import type { Endpoint } from "../rpc/endpoint.ts";

interface Methods {
  call: Call;
  endpoint: Endpoint;
}

export interface LazyMethods extends Methods {
  /** Resolves once the requests that came while the methods loaded have reached the controller. */
  caughtUp(): Promise<void>;
}

export function lazyMethods(engine: Engine, about: Pick<InitializeResult, "pi" | "session">): LazyMethods {
  let loading: Promise<Methods> | undefined;
  let isLoaded = false;
  const load = (): Promise<Methods> => {
    loading ??= loadInTurn(async () => {
      const call = (await import("../controller/methods/index.ts")).createCall(engine, about);
      const endpoint = (await import("../rpc/endpoint.ts")).createEndpoint(call);
      isLoaded = true;
      return { call, endpoint };
    });
    return loading;
  };
  return {
    call: async (method, params, options) => (await load()).call(method, params, options),
    endpoint: async (text, caller) => (await load()).endpoint(text, caller),
    async caughtUp() {
      // Any other delay would let Pi's own abort end the goal first.
      if (loading && !isLoaded) await loading.then(() => new Promise(setImmediate));
    },
  };
}
