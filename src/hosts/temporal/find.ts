// The goal on the server that a command acts on.
import { uncancellable } from "../../controller/ports/workspace.ts";
import { GoalError } from "../../protocol/errors.ts";
import { describeRows } from "../../text/describe-work.ts";
import { UsageError } from "../../text/options.ts";
import { tryGit } from "../../workspace/git/run.ts";
import { Mirror } from "./mirror.ts";
import { type Receipt, receiptsIn } from "./receipts.ts";
import { Remote, startRef } from "./remote.ts";
import { urlsOf } from "./send.ts";
import { rowOf, type Server, type Standing } from "./server.ts";

/** A first word like this is an id even if no goal has it, so that a mistyped one never becomes a message. */
const LOOKS_LIKE_ID = /^(?=.*\d)[\da-f]{8}(-[\da-f-]+)?$/;
const SHORTEST_ID = 4;

/** This repository's remotes: by the URL that a goal has, the one that this machine uses. */
export async function remotesOf(cwd: string): Promise<Map<string, string>> {
  const place = uncancellable(cwd);
  const names = (await tryGit(place, ["remote"])).stdout.split("\n").filter(Boolean);
  const urls = await Promise.all(names.map((name) => urlsOf(place, name)));
  return new Map(urls.flatMap((url) => (url ? [[url.shared, url.own]] : [])));
}

/** The project's goals. A workflow that has ended cannot note an accept or a clear, so the remote tells of those. */
export async function goalsOfProject(
  goals: Standing[],
  cwd: string,
  remotes: Map<string, string>,
): Promise<Standing[]> {
  const own = goals.filter(({ notice }) => remotes.has(notice.remote));
  const ended = own.filter(({ status }) => status !== "RUNNING");
  const urls = new Set(ended.flatMap(({ notice }) => remotes.get(notice.remote) ?? []));
  const refs = await Promise.all([...urls].map((url) => new Remote(uncancellable(cwd), url).refsOf("*")));
  return own.filter(({ status, notice }) => status === "RUNNING" || refs.some((kept) => kept.has(startRef(notice.id))));
}

function theOnly(goals: Standing[]): Standing | undefined {
  if (goals.length <= 1) return goals[0];
  throw new UsageError(`Several goals fit. Give the id of one:\n${describeRows(goals.map(rowOf))}`);
}

/**
 * Without an id, a command that only reads takes the project's newest goal, and one that changes takes its only one.
 * If it has none, they take the one that was accepted last.
 */
export async function findGoal(
  server: Server,
  words: string[],
  { cwd, takesMessage, changes }: { cwd: string; takesMessage: boolean; changes: boolean },
): Promise<{ mirror: Mirror; rest: string[] }> {
  const [goals, remotes, receipts] = await Promise.all([server.goals(), remotesOf(cwd), receiptsIn(cwd)]);
  const mirrorOf = (goal: Standing): Mirror => {
    const mirror = new Mirror(server, goal, remotes.get(goal.notice.remote) ?? goal.notice.remote);
    mirror.receipt = receipts.find(({ workflowId }) => workflowId === goal.workflowId);
    return mirror;
  };
  const unlisted = async (workflowId: string | undefined): Promise<Standing | undefined> => {
    const goal = workflowId ? await server.standing(workflowId).catch(() => undefined) : undefined;
    return goal?.notice ? goal : undefined;
  };
  const [head = "", ...rest] = words;
  if (!takesMessage && rest.length > 0) throw new UsageError("Give at most one goal's id.");
  const isNamed = ({ notice, workflowId }: Standing): boolean => notice.id.startsWith(head) || workflowId === head;
  const named = head.length >= SHORTEST_ID ? theOnly(goals.filter(isNamed)) : undefined;
  if (named) return { mirror: mirrorOf(named), rest };
  if (head && (!takesMessage || LOOKS_LIKE_ID.test(head))) {
    // The server's list lags behind its workflows, and leaves out those that were cleared or refused.
    const fits = ({ result }: Receipt): boolean => head.length >= SHORTEST_ID && result.goal.id.startsWith(head);
    const goal = await unlisted(receipts.find(fits)?.workflowId ?? head);
    if (goal) return { mirror: mirrorOf(goal), rest };
    throw new GoalError("not_found", `The Temporal server has no goal ${JSON.stringify(head)}.`);
  }
  const own = await goalsOfProject(goals, cwd, remotes);
  const unfinished = own.filter(({ status }) => status === "RUNNING");
  const chosen = changes ? theOnly(takesMessage && unfinished.length > 0 ? unfinished : own) : own[0];
  const goal = chosen ?? (await unlisted(receipts[0]?.workflowId));
  if (goal) return { mirror: mirrorOf(goal), rest: words };
  throw new GoalError("no_goal", `The Temporal server has no goal of the project in ${cwd}.`);
}
