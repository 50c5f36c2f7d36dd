import { createHash } from "node:crypto";
import {
  createReadStream,
  type Dirent,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  type Stats,
  statSync,
} from "node:fs";
import { dirname, isAbsolute, join, relative } from "node:path";
import { setImmediate as yieldToPi } from "node:timers/promises";
import type { Files, Fingerprints, Place } from "../controller/ports/workspace.ts";
import { invalidParams } from "../protocol/errors.ts";
import { git } from "./git/index.ts";
import { listed } from "./git/run.ts";

/** Small files are far quicker to read synchronously, so that is done in slices. */
const FILES_PER_SLICE = 500;
const STREAM_FROM_BYTES = 1024 * 1024;
/** File times come from a coarser clock than Date.now(). */
const CLOCK_SLACK_MS = 10;

function statOf(path: string, look: typeof statSync = statSync): Stats | undefined {
  try {
    return look(path);
  } catch {
    return undefined;
  }
}

async function walk(place: Place, folder = "", found: string[] = []): Promise<string[]> {
  place.signal.throwIfAborted();
  let entries: Dirent[] = [];
  try {
    entries = readdirSync(join(place.cwd, folder), { withFileTypes: true });
  } catch {
    // A folder that cannot be read holds nothing that the work could change.
  }
  for (const entry of entries.filter(
    ({ name }) => name !== ".git" && name !== "node_modules" && !name.endsWith(".jsonl.goal"),
  )) {
    if (entry.isDirectory()) await walk(place, join(folder, entry.name), found);
    else if (found.push(join(folder, entry.name)) % FILES_PER_SLICE === 0) await yieldToPi();
  }
  return found;
}

/** Every file that git does not ignore, those of submodules and nested repositories included. */
async function allFiles(place: Place): Promise<string[]> {
  const tracked = await listed(place, ["ls-files", "--recurse-submodules"]);
  if (!tracked) return walk(place);
  const untracked = (await listed(place, ["ls-files", "--others", "--exclude-standard"])) ?? [];
  const nested = untracked.map(async (path) =>
    path.endsWith("/")
      ? (await allFiles({ signal: place.signal, cwd: join(place.cwd, path) })).map((file) => path + file)
      : [path],
  );
  return [...tracked, ...(await Promise.all(nested)).flat()];
}

async function contentOf(path: string, stat: Stats, link: Stats): Promise<string> {
  const hash = createHash("sha256")
    .update(link.isSymbolicLink() ? readlinkSync(path) : "")
    .update(stat.mode & 0o100 ? "x" : "-");
  if (!stat.isFile()) hash.update("not a file");
  else if (stat.size < STREAM_FROM_BYTES) hash.update(readFileSync(path));
  else for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest("base64").slice(0, 22);
}

async function fingerprint(path: string, known: Fingerprints[string] | undefined): Promise<Fingerprints[string]> {
  const link = statOf(path, lstatSync);
  if (!link) {
    let folder = dirname(path);
    while (!existsSync(folder)) folder = dirname(folder);
    return { content: "", stamp: "", changedAt: statOf(folder)?.ctimeMs ?? 0 };
  }
  const stat = (link.isSymbolicLink() && statOf(path)) || link;
  const changedAt = Math.max(stat.ctimeMs, link.ctimeMs);
  // A program can set a file's modification time, but not its change time. One this recent could be shared by a next write.
  const stamp = Date.now() - changedAt > CLOCK_SLACK_MS ? `${stat.ino}:${stat.size}:${changedAt}` : "";
  if (stamp && known?.stamp === stamp) return known;
  return { content: await contentOf(path, stat, link).catch(() => "unreadable"), stamp, changedAt };
}

export const files: Files = {
  async matching(place, patterns) {
    const { cwd } = place;
    const { default: picomatch } = await import("picomatch");
    const candidates = await allFiles(place);
    const [included, excluded] = [new Set<string>(), new Set<string>()];
    patterns.forEach((pattern, index) => {
      const isExclusion = /^!(?!\()/.test(pattern);
      const given = isExclusion ? pattern.slice(1) : pattern;
      const glob = (isAbsolute(given) ? relative(cwd, given) : given.replace(/^\.\/|\/+$/g, "")).replace(/^\.?$/, "**");
      // A folder stands for all that it holds, and a name is taken literally too.
      const isMatch = picomatch([glob, `${glob}/**`], { dot: true });
      const found = candidates.filter((path) => path === glob || path.startsWith(`${glob}/`) || isMatch(path));
      if (!found.some((path) => statOf(join(cwd, path), lstatSync))) {
        throw invalidParams(
          `/protect/${index}`,
          `${JSON.stringify(pattern)} matches no file; those that git ignores do not count`,
        );
      }
      for (const path of found) (isExclusion ? excluded : included).add(path);
    });
    const paths = [...included].filter((path) => !excluded.has(path));
    if (paths.length === 0) throw invalidParams("/protect", "leaves no file to protect");
    return paths;
  },

  async fingerprints({ cwd, signal }, paths, known = {}) {
    const prints: Fingerprints = Object.create(null);
    for (const [index, path] of paths.entries()) {
      if (index % FILES_PER_SLICE === FILES_PER_SLICE - 1) await yieldToPi();
      signal.throwIfAborted();
      prints[path] = await fingerprint(join(cwd, path), known[path]);
    }
    return prints;
  },

  async writtenSince(place, time, commit) {
    const candidates = await (commit ? git.changedFrom(place, commit) : allFiles(place));
    return candidates.filter(
      (path) => (statOf(join(place.cwd, path), lstatSync)?.ctimeMs ?? Infinity) >= time - CLOCK_SLACK_MS,
    );
  },
};
