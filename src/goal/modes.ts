import type { Mode } from "../protocol/types.ts";

interface ModeTraits {
  /** Who makes the attempts: the session's own agent, or workers in the background. */
  agent: "session" | "workers";
}

const TRAITS: Record<Mode, ModeTraits> = {
  solo: { agent: "session" },
  worker: { agent: "workers" },
  pipeline: { agent: "workers" },
  backlog: { agent: "workers" },
};

export const MODE_NAMES = Object.keys(TRAITS) as Mode[];

export function usesSessionAgent({ mode }: { mode: Mode }): boolean {
  return TRAITS[mode].agent === "session";
}
