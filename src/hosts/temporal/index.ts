// pi-goalctl/temporal. Code inside a workflow imports pi-goalctl/temporal/workflow, which needs nothing of Node's.
export { createActivities } from "./activities.ts";
export type { GoalActivities } from "./contract.ts";
export type { WorkerOptions } from "./shift.ts";
export * from "./workflow.ts";
