// Pi's stored sessions, read without starting Pi.
import { createReadStream, existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { finished } from "node:stream/promises";
import {
  type ListSessionsRequest,
  type ListSessionsResponse,
  RequestError,
  type SessionInfo,
} from "@agentclientprotocol/sdk";
import { readLines } from "../../text/lines.ts";
import { oneLine } from "../../text/strings.ts";
import { listGoals } from "../stored/list.ts";
import { type PiMessage, textOf } from "./content.ts";
import { pathIn } from "./pi-extension.ts";

const PAGE = 50;
export const TITLE_CHARS = 80;

interface Entry extends Omit<PiMessage, "role"> {
  type: string;
  id?: string;
  parentId?: string | null;
  cwd?: string;
  name?: string;
  message?: PiMessage;
}

/** From the file's name, since Pi makes a new id when it opens a session that it had not written yet. */
export function idOf(file: string): string {
  return basename(file, ".jsonl").replace(/^[\dTZ-]+_/, "");
}

function sessionDirIn(folder: string): string | undefined {
  try {
    return JSON.parse(readFileSync(join(folder, "settings.json"), "utf8")).sessionDir;
  } catch {
    return undefined;
  }
}

const realPathOf = (path: string): string => (existsSync(path) ? realpathSync(path) : path);

const namesIn = (folder: string): string[] =>
  statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];

/** Where Pi keeps the sessions of `cwd`, or of every project. */
function foldersOf(piArgs: string[], cwd: string | undefined): string[] {
  const option = (name: string): string | undefined =>
    piArgs.includes(name) ? piArgs[piArgs.lastIndexOf(name) + 1] : undefined;
  const place = (path: string): string => pathIn(cwd ?? ".", path);
  const agentDir = place(option("--agent-dir") || process.env.PI_CODING_AGENT_DIR || "~/.pi/agent");
  const chosen = [
    option("--session-dir"),
    process.env.PI_CODING_AGENT_SESSION_DIR,
    cwd && sessionDirIn(join(cwd, ".pi")),
    sessionDirIn(agentDir),
  ].flatMap((path) => (path && typeof path === "string" ? [place(path)] : []));
  const root = join(agentDir, "sessions");
  const names = cwd ? [`--${cwd.slice(1).replace(/[/\\:]/g, "-")}--`] : namesIn(root);
  return [...chosen, ...names.map((name) => join(root, name))];
}

/** A session in which only workers have spoken may have no file yet, and only its goal's folder. */
function filesOf(piArgs: string[], cwd: string | undefined): string[] {
  const paths = foldersOf(piArgs, cwd).flatMap((folder) => namesIn(folder).map((name) => join(folder, name)));
  return [...new Set(paths.map((path) => path.replace(/\.goal$/, "")))].filter((path) => path.endsWith(".jsonl"));
}

export function findSession(piArgs: string[], cwd: string, id: string): string | undefined {
  const within = (folder?: string): string | undefined => filesOf(piArgs, folder).find((file) => idOf(file) === id);
  return within(realPathOf(cwd)) ?? within();
}

async function readEntries(file: string): Promise<Entry[]> {
  if (!existsSync(file)) return [];
  const entries: Entry[] = [];
  const stream = createReadStream(file);
  readLines(stream, (line) => {
    try {
      entries.push({ ...JSON.parse(line) });
    } catch {
      // Pi too skips a line that a crash has cut short.
    }
  });
  await finished(stream);
  return entries;
}

/** The whole conversation on the session's current branch, also from before a compaction. */
export async function readConversation(file: string): Promise<PiMessage[]> {
  const entries = await readEntries(file);
  const unvisited = new Map(entries.map((entry) => [entry.id, entry]));
  const messages: PiMessage[] = [];
  for (let entry = entries.at(-1); entry; entry = entry.parentId ? unvisited.get(entry.parentId) : undefined) {
    unvisited.delete(entry.id);
    if (entry.type === "custom_message") messages.push({ ...entry, role: "custom" });
    else if (entry.message) messages.push(entry.message);
  }
  return messages.reverse();
}

async function titleOf(file: string): Promise<{ cwd: string | undefined; title: string }> {
  const entries = await readEntries(file);
  const name = entries.findLast(({ type }) => type === "session_info")?.name;
  const firstWords = textOf(entries.find(({ message }) => message?.role === "user")?.message?.content);
  return { cwd: entries[0]?.cwd, title: oneLine(name || firstWords, TITLE_CHARS) };
}

/** Newest first. */
export async function listSessions(
  piArgs: string[],
  { cwd, cursor }: ListSessionsRequest,
): Promise<ListSessionsResponse> {
  if (cursor && !/^\d+$/.test(cursor))
    throw RequestError.invalidParams(undefined, "That cursor is not from this agent.");
  const here = cwd ? realPathOf(cwd) : undefined;
  const goals = listGoals(here);
  const files = filesOf(piArgs, here)
    .map((file) => {
      const goal = goals.find(({ session }) => session === file);
      const written = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
      return { file, goal, changed: Math.max(written, goal ? Date.parse(goal.updatedAt) : 0) };
    })
    .sort((a, b) => b.changed - a.changed);

  const sessions: SessionInfo[] = [];
  const start = Number(cursor ?? 0);
  for (const [index, { file, goal, changed }] of files.slice(start).entries()) {
    if (sessions.length === PAGE) return { sessions, nextCursor: String(start + index) };
    const stored = await titleOf(file).catch(() => undefined);
    const folder = stored?.cwd ?? goal?.cwd;
    if (!folder || (here && realPathOf(folder) !== here)) continue;
    const title = stored?.title || oneLine(goal?.objective ?? "", TITLE_CHARS) || null;
    sessions.push({ sessionId: idOf(file), cwd: cwd ?? folder, title, updatedAt: new Date(changed).toISOString() });
  }
  return { sessions };
}
