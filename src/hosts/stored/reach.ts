// Connects to a stored goal: through the Pi that holds it, or else to a controller in this process.
import { GoalClient } from "../../../clients/typescript/client.ts";
import { attach, ConnectionError, type Goal, list } from "../../../clients/typescript/index.ts";
import { folderOfSession } from "../../os/paths.ts";
import { GoalError } from "../../protocol/errors.ts";
import { archive, journalOf, storedStateOf } from "../../store/archive.ts";
import { realPathOf } from "../../store/project.ts";
import { holderOfRow, type StoredRow } from "../../store/rows.ts";
import { shortId } from "../../text/describe-work.ts";
import { folderInSession } from "./find.ts";

export function isGoalOf({ shown }: StoredRow, goal: Goal | null): boolean {
  return goal?.id === shown.id && goal.createdAt === shown.createdAt;
}

/** The socket of the Pi that holds the goal, if it serves one. */
export async function socketOf(row: StoredRow): Promise<string | undefined> {
  if (!holderOfRow(row)) return undefined;
  const place = (file: string | null): string => realPathOf(folderOfSession(file ?? ""));
  const holder = (await list()).find(
    ({ session, goal }) => isGoalOf(row, goal) && place(session.file) === place(row.shown.session),
  );
  return holder?.socket;
}

/** A goal that was cleared or replaced is first given a session of its own. */
function inOwnSession(row: StoredRow): StoredRow {
  const { id, session } = row.shown;
  if (journalOf(session).state.goal?.key === row.key) return row;
  if (storedStateOf(row)) return archive(row);
  throw new GoalError(
    "not_found",
    `The journal of goal ${shortId(id)}, in ${folderOfSession(session)}, is gone. \`goalctl prune ${shortId(id)}\` removes what is left of the goal.`,
  );
}

function assertFree(row: StoredRow): void {
  const pid = holderOfRow(row);
  if (!pid) return;
  throw new GoalError(
    "locked",
    `Process ${pid} holds goal ${shortId(row.shown.id)}, and serves no socket. Use /goal in that Pi, or wait until it ends.`,
  );
}

/** A client of a controller in this process. Without `toChange`, it also opens a goal that a Pi holds. */
export async function connectWithoutPi(stored: StoredRow, toChange: boolean): Promise<GoalClient> {
  const row = inOwnSession(stored);
  if (toChange) assertFree(row);
  const { openStoredSession } = await import("../../bootstrap/stored-controller.ts");
  const controller = openStoredSession({ cwd: row.shown.cwd, file: row.shown.session, isTrusted: row.isTrusted });
  let receive = (_: string): void => {};
  let announceClose = (_: ConnectionError): void => {};
  return GoalClient.connect({
    closed: new Promise((resolve) => {
      announceClose = resolve;
    }),
    onMessage(listener) {
      receive = listener;
    },
    async send(text) {
      void controller.endpoint(text).then((answer) => answer && receive(answer));
    },
    async close() {
      await controller.close();
      // Lets the answer to a request that was ended go out first.
      await new Promise(setImmediate);
      announceClose(new ConnectionError("The goal's storage is closed."));
    },
  });
}

export async function reach(row: StoredRow, toChange: boolean): Promise<GoalClient> {
  const socket = await socketOf(row);
  return socket ? attach({ socket }) : connectWithoutPi(row, toChange);
}

/** What a new Pi needs to go on with the goal. `model` is given if the session has no file to remember one. */
export function sessionToResume(stored: StoredRow): { file: string; cwd: string; model: string | undefined } {
  let row = inOwnSession(stored);
  assertFree(row);
  const folder = folderInSession(row.shown.session);
  // Pi would open the session in the folder that the project has moved from.
  if (folder && realPathOf(folder) !== row.shown.cwd) row = archive(row);
  const { session: file, cwd } = row.shown;
  return { file, cwd, model: folderInSession(file) ? undefined : storedStateOf(row)?.sessionModel };
}
