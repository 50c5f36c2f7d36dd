import type { Finding, Goal as Generated } from "../../protocol/types.ts";

/** A goal with the fields that the schema does not have yet. */
export type Goal = Omit<Generated, "criteria"> & {
  baseline?: Finding[];
  criteria: (Generated["criteria"][number] & { hidden?: boolean })[];
  usage: { estimated?: boolean };
  outcome: { allowedSignals?: string[] } | null;
};
