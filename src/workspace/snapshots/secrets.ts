// Secrets stay out of git's objects. They are kept in the goal's private folder, with a list for each tree.
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { replaceFile } from "../../os/atomic-write.ts";
import type { Entry } from "./objects.ts";
import type { GoalRepository } from "./repository.ts";
import { PRIVATE_FOLDER } from "./state.ts";

export function secretFile({ store }: GoalRepository, name: string): string {
  return join(store, "secrets", name);
}

export function storeSecret(repository: GoalRepository, name: string, content: Buffer | string): void {
  mkdirSync(secretFile(repository, ""), PRIVATE_FOLDER);
  replaceFile(secretFile(repository, name), content);
}

export function secretsOf(repository: GoalRepository, tree: string): Map<string, Entry> {
  const file = secretFile(repository, `${tree}.json`);
  return new Map(existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : []);
}

/** A changed secret leaves the tree as it was. The version that was there first is the one to go back to. */
export function tieSecrets(repository: GoalRepository, tree: string, secrets: [string, Entry][]): void {
  const known = secretsOf(repository, tree);
  const added = secrets.filter(([path]) => !known.has(path));
  if (added.length > 0) storeSecret(repository, `${tree}.json`, JSON.stringify([...known, ...added]));
}
