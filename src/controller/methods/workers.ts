import { because } from "../../goal/reasons.ts";
import { GoalError } from "../../protocol/errors.ts";
import type { WorkerParams, WorkersResult } from "../../protocol/types.ts";
import type { Services } from "../context.ts";
import type { RequestContext } from "../engine.ts";
import { fitToMessage } from "../worker-registry.ts";
import { assertCurrent } from "./current-goal.ts";

export function workerStatus(services: Services, { workerId, goalId }: WorkerParams): WorkersResult {
  assertCurrent(services, goalId);
  const workers = services.workers.all().filter(({ id }) => workerId === undefined || id === workerId);
  if (workerId !== undefined && workers.length === 0) {
    throw new GoalError("not_found", `This session has no worker ${workerId}.`);
  }
  return { workers: fitToMessage(workers) };
}

export async function workerStop(context: RequestContext, params: WorkerParams): Promise<WorkersResult> {
  const { engine, workers } = context;
  const ids = workerStatus(context, params)
    .workers.filter(({ state }) => params.workerId !== undefined || state === "running")
    .map(({ id }) => id);
  if (ids.some((id) => workers.running.get(id)?.owner === "worker")) await engine.stop(because("worker_stopped"));
  await Promise.all(ids.map((id) => workers.stopSubagent(id, "stopped")));
  return { workers: workers.all().filter(({ id }) => ids.includes(id)) };
}
