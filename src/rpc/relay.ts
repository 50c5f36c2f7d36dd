import type { Call } from "../protocol/types.ts";
import { validating } from "../protocol/validate.ts";
import { createEndpoint, type Endpoint } from "./endpoint.ts";

/** An endpoint that hands each request on to a Pi, over one connection that all its hosts share. */
export function relayTo(request: Call): Endpoint {
  const call: Call = (method, params, options) => {
    // Each host's own choice is kept here. One that turns activity off must not do so for the others.
    const turnsActivityOff = "activity" in params && !params.activity;
    return request(method, turnsActivityOff ? { ...params, activity: undefined } : params, options);
  };
  return createEndpoint(validating(call));
}
