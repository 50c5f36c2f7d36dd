import { describeRows } from "../../text/describe-work.ts";
import { folderOf } from "../folders.ts";
import { listGoals } from "../stored/list.ts";
import { printAnswer } from "./output.ts";

interface ListOptions {
  all?: boolean;
  everywhere?: boolean;
  limit?: number;
  cwd?: string;
  json?: boolean;
}

export async function runList({ all, everywhere, limit, cwd, json }: ListOptions): Promise<void> {
  if (all || everywhere || limit !== undefined || cwd !== undefined) {
    const goals = listGoals(everywhere ? undefined : folderOf(cwd), limit);
    return printAnswer([{ goals }, json ? "" : describeRows(goals, { withFolders: everywhere })], json);
  }
  const { describeRunning, list } = await import("../../../clients/typescript/attach.ts");
  const running = await list();
  const none = "No Pi serves a goal socket. `goalctl list --all` shows this project's goals.";
  printAnswer([running, running.map(describeRunning).join("\n") || none], json);
}
