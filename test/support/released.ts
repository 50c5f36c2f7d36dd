// Lays out a goal that a release stored, with its repository, in a test's workspace.
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { root } from "./kit.ts";

export function layOutReleasedGoal(space, name) {
  const source = root(`test/fixtures/format-1/${name}`);
  const target = dirname(space.cwd);
  const read = (path) => readFileSync(join(source, path), "utf8").replaceAll("{{root}}", target);
  const write = (path, text) => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  };
  const goalFiles = readdirSync(join(source, "session.jsonl.goal")).map((file) => `session.jsonl.goal/${file}`);
  for (const path of ["session.jsonl", ...goalFiles]) write(join(target, path), read(path));

  const answers = JSON.parse(read("answers.json"));
  const { branch, uncommitted } = JSON.parse(read("checkout.json"));
  const { workspace } = answers.goal;
  space.git("init");
  execFileSync("git", ["fast-import", "--quiet"], { ...space, input: read("repository.fast-import") });
  space.git("checkout", "--force", branch);
  if (workspace) space.git("worktree", "add", workspace.path, workspace.branch);
  for (const [path, text] of Object.entries(uncommitted)) write(path, text);
  return { sessionFile: join(target, "session.jsonl"), answers };
}
