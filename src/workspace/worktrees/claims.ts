// Keeps two goals from working the same backlog or branch at once. A claim ends with its process.
import { linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Claimant } from "../../controller/ports/branches.ts";
import type { Place } from "../../controller/ports/workspace.ts";
import { startTimeOf } from "../../os/processes.ts";
import { digest } from "../../text/strings.ts";
import { repositoryOf } from "./git.ts";

async function filesFor(place: Place, names: string[]): Promise<string[]> {
  const { commonDir } = await repositoryOf(place);
  return names.map((name) => join(commonDir, "goalctl-claims", digest(name)));
}

function holderOf(file: string): Claimant | undefined {
  try {
    const { key, id, pid, startTime } = JSON.parse(readFileSync(file, "utf8"));
    return startTimeOf(pid) === startTime ? { key, id } : undefined;
  } catch {
    return undefined;
  }
}

/** A link appears whole or not at all, and only one process can make it. */
function take(file: string, by: Claimant): Claimant | undefined {
  const draft = `${file}.${process.pid}`;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(draft, JSON.stringify({ ...by, pid: process.pid, startTime: startTimeOf(process.pid) }));
  try {
    linkSync(draft, file);
    return undefined;
  } catch {
    const holder = holderOf(file);
    // The claim's process has ended, or this file system has no links.
    if (!holder) writeFileSync(file, readFileSync(draft));
    return holder;
  } finally {
    rmSync(draft, { force: true });
  }
}

export async function claimant(place: Place, names: string[]): Promise<Claimant | undefined> {
  return (await filesFor(place, names)).map(holderOf).find(Boolean);
}

export async function claim(place: Place, names: string[], by: Claimant): Promise<Claimant | (() => void)> {
  const taken: string[] = [];
  const release = (): void => {
    for (const file of taken) rmSync(file, { force: true });
  };
  for (const file of await filesFor(place, names)) {
    const holder = take(file, by);
    if (holder) {
      release();
      return holder;
    }
    taken.push(file);
  }
  return release;
}
