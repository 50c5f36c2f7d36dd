// Asks for what a report holds, and writes the file.
import { accessSync, constants, statSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { AttemptsResult, Goal, GoalClient } from "../../../clients/typescript/index.ts";
import { isGoalError, messageOf } from "../../protocol/errors.ts";
import { UsageError } from "../../text/options.ts";
import { stripControls } from "../../text/strings.ts";
import { type ReportData, renderReport, reportFormatOf } from "./index.ts";

/** The whole path. Throws if no report could be written there, so call it before any work begins. */
export function reportFileOf(path: string): string {
  reportFormatOf(path);
  const file = resolve(path);
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (stats?.isDirectory()) throw new Error("it is a folder");
    accessSync(stats ? file : `${dirname(file)}/.`, constants.W_OK);
  } catch (error) {
    throw new UsageError(`The report cannot be written to ${path}: ${messageOf(error)}`);
  }
  return file;
}

/** Every page of goal/attempts as one. */
export async function allAttempts(client: GoalClient, goalId: string): Promise<AttemptsResult> {
  let all = await client.attempts({ goalId });
  while (all.more) {
    const page = await client.attempts({ goalId, after: all.attempts.at(-1)?.attempt });
    all = { ...page, attempts: [...all.attempts, ...page.attempts] };
  }
  return all;
}

/** The verdict and the attempts are worth a report even if the snapshots are gone. */
async function diffOf(client: GoalClient, goalId: string): Promise<ReportData["diff"]> {
  try {
    return await client.diff({ goalId });
  } catch (error) {
    if (!isGoalError(error, "unavailable") && !isGoalError(error, "not_found")) throw error;
    console.error(stripControls(`goalctl: the report has no diff. ${error.message}`));
    return null;
  }
}

export async function writeReport(client: GoalClient, goal: Goal, file: string): Promise<void> {
  const { attempts, startTree } = await allAttempts(client, goal.id);
  const diff = startTree === null ? null : await diffOf(client, goal.id);
  writeFileSync(file, renderReport({ goal, attempts, diff }, reportFormatOf(file)));
}
