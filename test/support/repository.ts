// Throwaway git repositories, for tests of code that runs git in the test's own process.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished, vi } from "vitest";

const IDENTITY = {
  GIT_AUTHOR_NAME: "test",
  GIT_AUTHOR_EMAIL: "test@example.invalid",
  GIT_COMMITTER_NAME: "test",
  GIT_COMMITTER_EMAIL: "test@example.invalid",
};

/** A folder that is removed when the test ends. */
export function temporaryFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "goalctl-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** Until the test ends, git reads nothing of the developer's own set-up, and has no identity. */
function isolateGit(home) {
  for (const name of Object.keys(process.env)) {
    if (/^GIT_|^XDG_CONFIG_HOME$|^EMAIL$/.test(name)) vi.stubEnv(name, undefined);
  }
  vi.stubEnv("HOME", home);
  vi.stubEnv("GIT_CONFIG_NOSYSTEM", "1");
  const settings = '[init]\ndefaultBranch = main\n[protocol "file"]\nallow = always\n[user]\nuseConfigOnly = true\n';
  writeFileSync(join(home, ".gitconfig"), settings);
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** The tools for a folder that exists. It is also a `Place`. Only its own `git` and `sh` have an identity. */
export function folderAt(cwd) {
  const run = (program, args) => {
    const env = { ...process.env, ...IDENTITY };
    return execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: "pipe", maxBuffer: Infinity }).trimEnd();
  };
  return {
    cwd,
    signal: new AbortController().signal,
    path: (name) => join(cwd, name),
    read: (name) => readFileSync(join(cwd, name), "utf8"),
    write(files) {
      for (const [name, content] of Object.entries(files)) {
        mkdirSync(dirname(join(cwd, name)), { recursive: true });
        writeFileSync(join(cwd, name), content);
      }
    },
    git: (...args) => run("git", args),
    sh: (command) => run("sh", ["-ec", command]),
    /** Commits everything, and returns the commit. */
    commit(message = "Change") {
      run("git", ["add", "--all"]);
      run("git", ["commit", "--quiet", "--allow-empty", `--message=${message}`]);
      return run("git", ["rev-parse", "HEAD"]);
    },
  };
}

/** A repository on `main` with `files` committed, or with no commit if none are given. `outside` is its parent. */
export function createRepository(files?, initOptions = []) {
  const outside = temporaryFolder();
  isolateGit(outside);
  mkdirSync(join(outside, "project"));
  const repository = { ...folderAt(join(outside, "project")), outside };
  repository.git("init", "--quiet", ...initOptions);
  if (files) {
    repository.write(files);
    repository.commit("Start");
  }
  return repository;
}
