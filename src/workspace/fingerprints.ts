import { createHash } from "node:crypto";
import { createReadStream, existsSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { dirname, isAbsolute, join, relative } from "node:path";
import { setImmediate as yieldToPi } from "node:timers/promises";
import type { Files, Fingerprints } from "../controller/ports/workspace.ts";
import { invalidParams } from "../protocol/errors.ts";
import {
  allFiles,
  FILES_PER_SLICE,
  filesBehindLink,
  filesOfNestedRepositories,
  statOfTarget,
  walk,
} from "./listing.ts";
import { statOf } from "./worktrees/paths.ts";

const MOST_STAMPS = 20_000;
const STREAM_FROM_BYTES = 1024 * 1024;
/** File times come from a coarser clock than Date.now(). */
const CLOCK_SLACK_MS = 10;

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
  const link = statOf(path);
  if (!link) {
    let folder = dirname(path);
    while (!existsSync(folder)) folder = dirname(folder);
    return { content: "", stamp: "", changedAt: statOfTarget(folder)?.ctimeMs ?? 0 };
  }
  const stat = (link.isSymbolicLink() && statOfTarget(path)) || link;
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
    for (const [index, pattern] of patterns.entries()) {
      const isExclusion = /^!(?!\()/.test(pattern);
      const given = isExclusion ? pattern.slice(1) : pattern;
      const glob = (isAbsolute(given) ? relative(cwd, given) : given.replace(/^\.\/|\/+$/g, "")).replace(/^\.?$/, "**");
      // A folder stands for all that it holds, and a name is taken literally too.
      const isMatch = picomatch([glob, `${glob}/**`], { dot: true });
      const isNamed = (path: string): boolean => path === glob || path.startsWith(`${glob}/`) || isMatch(path);
      const found = candidates.filter(isNamed);
      for (const link of [...found, ...candidates.filter((path) => glob.startsWith(`${path}/`))]) {
        const behind = (await filesBehindLink(place, link)).filter(([name]) => isNamed(name));
        if (behind.length > 0) found.push(link, ...behind.map(([, path]) => path));
      }
      if (!found.some((path) => statOf(join(cwd, path)))) {
        throw invalidParams(
          `/protect/${index}`,
          `${JSON.stringify(pattern)} matches no file; those that git ignores do not count`,
        );
      }
      for (const path of found) (isExclusion ? excluded : included).add(path);
    }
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

  ofNestedRepositories: filesOfNestedRepositories,

  async stamps(place) {
    const stampOf = (path: string): string => {
      const stat = statOf(join(place.cwd, path));
      return `${stat?.ino}:${stat?.size}:${stat?.ctimeMs}`;
    };
    return new Map((await walk(place, MOST_STAMPS)).map((path) => [path, stampOf(path)]));
  },

  async writtenSince(place, time, paths) {
    return (paths ?? (await allFiles(place))).filter(
      (path) => (statOf(join(place.cwd, path))?.ctimeMs ?? Infinity) >= time - CLOCK_SLACK_MS,
    );
  },
};
