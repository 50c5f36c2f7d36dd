import { resolve } from "node:path";
import { withoutHidden } from "../goal/hidden.ts";
import { replaceFile } from "../os/atomic-write.ts";
import type { ExtensionAPI } from "../pi/api.ts";
import { messageOf } from "../protocol/errors.ts";
import type { Goal } from "../protocol/types.ts";
import { stripControls } from "../text/strings.ts";
import type { Say } from "./context.ts";

/** Keeps the file of --goal-state-file current. A failure is reported once. */
export function stateFileWriter(pi: ExtensionAPI, cwd: string, say: Say): (goal: Goal | null) => void {
  const path = pi.getFlag("goal-state-file");
  let hasFailed = false;
  return (goal) => {
    if (typeof path !== "string") return;
    try {
      // The file often lies in the workspace, where a model reads it.
      replaceFile(resolve(cwd, path), `${JSON.stringify({ version: 1, goal: goal && withoutHidden(goal) })}\n`);
    } catch (error) {
      if (!hasFailed) say(stripControls(`--goal-state-file could not be written: ${messageOf(error)}`), "error");
      hasFailed = true;
    }
  };
}
