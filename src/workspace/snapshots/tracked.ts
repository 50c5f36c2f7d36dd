// The files that the user's repository and its submodules track.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { digest } from "../../text/strings.ts";
import { settledStamp, statsOf } from "./disk.ts";
import { records } from "./names.ts";
import { MODE } from "./objects.ts";
import { attemptGit, git, type Repository, repositoryAt } from "./repository.ts";
import type { Tracking } from "./state.ts";

function sourceStamp(file: string): string {
  const stats = statsOf(file);
  if (typeof stats === "string") return stats;
  return stats.isDirectory() ? `folder ${stats.ino}` : settledStamp(stats, Date.now());
}

export function isCurrent({ sources }: Tracking): boolean {
  return sources.length > 0 && sources.every(([file, stamp]) => stamp !== "" && sourceStamp(file) === stamp);
}

async function declaredSubmodules(repository: Repository): Promise<Set<string>> {
  const args = ["config", "--file", ".gitmodules", "-z", "--get-regexp", "^submodule\\..*\\.path$"];
  const { stdout } = await attemptGit(repository, args);
  return new Set(records(stdout).map((record) => record.slice(record.indexOf("\n") + 1)));
}

export async function listTracked(root: Repository): Promise<{ tracking: Tracking; paths: Set<string> }> {
  const tracking: Tracking = { repositories: [], embedded: [], sources: [], namesDigest: "" };
  const paths = new Set<string>();
  const dependOn = (file: string): void => void tracking.sources.push([file, sourceStamp(file)]);

  async function visit(repository: Repository, folder: string): Promise<void> {
    const prefix = folder && `${folder}/`;
    const links = new Set<string>();
    tracking.repositories.push(folder);
    dependOn(join(repository.gitDir, "index"));
    for (const record of records(await git(repository, ["ls-files", "--stage", "-z"]))) {
      const name = record.slice(record.indexOf("\t") + 1);
      if (record.startsWith(MODE.submodule)) links.add(name);
      else paths.add(prefix + name);
    }
    if (links.size === 0) return;
    dependOn(join(repository.cwd, ".gitmodules"));
    const declared = await declaredSubmodules(repository);
    for (const link of links) {
      const marker = join(repository.cwd, link, ".git");
      dependOn(marker);
      if (!existsSync(marker)) continue;
      const submodule = declared.has(link) && (await repositoryAt(repository, link));
      if (submodule) await visit(submodule, prefix + link);
      else tracking.embedded.push(prefix + link);
    }
  }

  await visit(root, "");
  tracking.namesDigest = digest([...paths].join("\0"));
  return { tracking, paths };
}
