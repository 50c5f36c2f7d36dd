import type { GoalState } from "../goal/state.ts";
import type { Ledger } from "./ledger.ts";
import type { Ports } from "./ports/index.ts";
import type { Place } from "./ports/workspace.ts";
import type { WorkerRegistry } from "./worker-registry.ts";

/** What all parts of one session's controller share. */
export interface Services {
  readonly ports: Ports;
  readonly ledger: Ledger;
  readonly workers: WorkerRegistry;
}

/** What one request or one step of the loop works with. `signal` ends its slow work. */
export interface ControllerContext extends Services {
  readonly signal: AbortSignal;
}

/** For clean-up, which must finish even after a pause. */
export function withoutCancelling({ ports, ledger, workers }: Services): ControllerContext {
  return { ports, ledger, workers, signal: new AbortController().signal };
}

/** The folder that Pi runs in. */
export function checkoutOf({ ports, signal }: ControllerContext): Place {
  return { cwd: ports.cwd, signal };
}

/** Where the goal's work is done: its worktree, or else the folder that Pi runs in. */
export function workspaceOf({ ports, signal }: ControllerContext, goal: GoalState): Place {
  return { cwd: goal.workspace?.path ?? ports.cwd, signal };
}
