// What a clone remembers of the goals that were accepted into it, since the remote then has nothing of them.
import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { uncancellable } from "../../controller/ports/workspace.ts";
import { replaceFile } from "../../os/atomic-write.ts";
import { GoalError } from "../../protocol/errors.ts";
import type { AcceptResult } from "../../protocol/types.ts";
import { succeeds, tryGit } from "../../workspace/git/run.ts";

const KEPT = 50;

export interface Receipt {
  workflowId: string;
  result: AcceptResult;
}

async function fileIn(cwd: string): Promise<string | undefined> {
  const { ok, stdout } = await tryGit(uncancellable(cwd), ["rev-parse", "--git-common-dir"]);
  return ok ? resolve(cwd, stdout.replace(/\n$/, ""), "goalctl-temporal-accepted.json") : undefined;
}

const read = (file: string | undefined): Receipt[] =>
  file && existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : [];

/** Newest first. */
export async function receiptsIn(cwd: string): Promise<Receipt[]> {
  return read(await fileIn(cwd));
}

export async function keepReceipt(cwd: string, receipt: Receipt): Promise<void> {
  const file = await fileIn(cwd);
  const others = read(file).filter(({ workflowId }) => workflowId !== receipt.workflowId);
  if (file) replaceFile(file, JSON.stringify([receipt, ...others].slice(0, KEPT)));
}

/** The answer to a second accept. */
export async function acceptedAgain(cwd: string, { result }: Receipt): Promise<AcceptResult> {
  const { commit } = result;
  if (!commit || (await succeeds(uncancellable(cwd), ["merge-base", "--is-ancestor", commit, "HEAD"]))) return result;
  throw new GoalError(
    "invalid_state",
    `The goal was accepted as commit ${commit}, which the current branch lacks. If you want it here, merge or cherry-pick that.`,
  );
}
