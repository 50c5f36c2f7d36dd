// The message of a commit of ours.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Place } from "../../controller/ports/workspace.ts";
import type { CommitTitle } from "../../controller/ports/worktrees.ts";
import { oneLine } from "../../text/strings.ts";
import { ask } from "./git.ts";

const LONGEST_TITLE = 72;
const RECENT_COMMITS = 20;
const TYPES = ["build", "chore", "ci", "docs", "feat", "fix", "perf", "refactor", "revert", "style", "test"];
const CONVENTIONAL = new RegExp(String.raw`^(${TYPES.join("|")})(\([^)]*\))?!?: \S`);
/** A title that starts with one of these words is of that type. */
const TYPE_AS_VERB = /^(fix|refactor|revert|test)\b/;

function hasCommitlint(root: string): boolean {
  if (readdirSync(root).some((name) => /^(\.commitlintrc|commitlint\.config\.)/.test(name))) return true;
  const manifest = join(root, "package.json");
  return existsSync(manifest) && /"commitlint"\s*:\s*\{/.test(readFileSync(manifest, "utf8"));
}

export async function usesConventionalCommits(top: Place, commit: string): Promise<boolean> {
  if (hasCommitlint(top.cwd)) return true;
  const log = ["log", "--no-merges", "--no-show-signature", `-${RECENT_COMMITS}`, "--format=%s", commit, "--"];
  const titles = (await ask(top, log))?.split("\n") ?? [];
  return titles.filter((title) => CONVENTIONAL.test(title)).length > titles.length / 2;
}

export function commitMessage({ title, template, id = "" }: CommitTitle, isConventional: boolean): string {
  const firstLine = title.trim().split("\n")[0] ?? "";
  const line = oneLine(firstLine, LONGEST_TITLE) || "Complete the goal";
  if (template) return template.replace(/\{\{(title|id)\}\}/g, (_, name) => (name === "id" ? id : line));
  if (!isConventional || CONVENTIONAL.test(line)) return line;
  // commitlint's usual rules refuse a capital at the start and a full stop at the end.
  const subject = line.replace(/^\S+/, (word) => word.toLowerCase()).replace(/\.+$/, "");
  return oneLine(`${TYPE_AS_VERB.exec(subject)?.[0] ?? "feat"}: ${subject}`, LONGEST_TITLE);
}
