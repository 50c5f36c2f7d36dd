import { generateKeyPairSync } from "node:crypto";
import { linkSync, mkdirSync, readdirSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { looksLikeSecret, snapshots } from "../../src/workspace/snapshots/index.ts";
import { createProject } from "../support/snapshots.ts";

const MB = 1024 * 1024;
const KEY = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });

function sized(project, name, bytes) {
  project.write({ [name]: "" });
  truncateSync(project.path(name), bytes);
}

/** Links are much quicker to make than files. */
function fill(project, folder, count) {
  project.write({ [`${folder}/0`]: "x" });
  mkdirSync(project.path(`${folder}/deep`));
  for (let n = 1; n < count; n++) linkSync(project.path(`${folder}/0`), project.path(`${folder}/deep/${n}`));
}

async function taken(project) {
  const { tree, leftOut } = await snapshots.take(project);
  return { names: project.names(tree), leftOut: leftOut.map(({ path, why }) => `${why} ${path}`) };
}

test("a nested repository is left out, even once it has been added to git", async () => {
  const project = createProject({ a: "1" });
  project.sh("git init -q inner; cd inner; echo 1 > b; git add b; git commit -qm Inner");
  expect(await taken(project)).toEqual({ names: ["a"], leftOut: ["repository inner"] });
  project.commit();
  expect(await taken(project)).toEqual({ names: ["a"], leftOut: ["repository inner"] });
});

describe("what is untracked and huge", () => {
  test("is left out by its size", async () => {
    const project = createProject({});
    sized(project, "new/video", 50 * MB + 1);
    for (const name of "abcde") sized(project, `data [1]*/${name}`, 41 * MB);
    project.write({ "new/source": "1" });
    const expected = { names: ["new/source"], leftOut: ["huge data [1]*", "huge new/video"] };
    expect([await taken(project), await taken(project)]).toEqual([expected, expected]);
  });

  test("is left out by its count, without the source beside it, until it shrinks", async () => {
    const project = createProject({});
    project.write({ "app/main.js": "1" });
    fill(project, "app/node_modules", 10_001);
    const expected = { names: ["app/main.js"], leftOut: ["huge app/node_modules"] };
    expect([await taken(project), await taken(project)]).toEqual([expected, expected]);
    project.sh("find app/node_modules/deep -type f -delete");
    expect(await taken(project)).toEqual({ names: ["app/main.js", "app/node_modules/0"], leftOut: [] });
  });

  test("does not take with it the files that were there before", async () => {
    const project = createProject({});
    project.write({ "data/notes": "1" });
    await project.take();
    for (const name of "abcde") sized(project, `data/${name}`, 41 * MB);
    expect(await taken(project)).toEqual({ names: ["data/notes"], leftOut: ["huge data"] });
  });
});

test("ignoring drops the dependencies that the goal made, and nothing else", async () => {
  const project = createProject({});
  project.write({ "dist/users.js": "1" });
  await project.take();
  project.write({ "node_modules/a/index.js": "1", "src/cheat.js": "1" });
  await project.take();
  project.write({ ".git/info/exclude": "node_modules\ndist\nsrc\n", "dist/later.js": "1" });
  expect((await taken(project)).names).toEqual(["dist/users.js", "src/cheat.js"]);
});

describe("secrets", () => {
  test("are told by name or header", () => {
    const secrets = [".env", "api/.env.local", ".env.production", "id_ed25519", "cert.p12"];
    const others = [".env.example", ".env.local.sample", ".envrc", "env.ts", "id_rsa.pub", "ca.pem", ".env/bin/pip"];
    expect([...secrets, ...others].filter((path) => looksLikeSecret(path))).toEqual(secrets);
    const keys = [KEY, `Bag Attributes\n${KEY}`, JSON.stringify({ private_key: KEY })];
    const code = [`if (text.startsWith("${KEY.split("\n")[0]}")) return;`, `${KEY.split("\n")[0]}\n...\n`];
    expect([...keys, ...code].filter((text) => looksLikeSecret("file", Buffer.from(text)))).toEqual(keys);
  });

  test("enter no git object, and are kept for the owner alone", async () => {
    const project = createProject({ ".env.test": "TRACKED=1" });
    project.write({ ".env": "TOKEN=hunter2", "deploy.pem": KEY });
    expect(await taken(project)).toEqual({ names: [".env.test"], leftOut: ["secret .env", "secret deploy.pem"] });
    project.write({ "by-check/.env": "TOKEN=hunter2" });
    await snapshots.setAsideCheckOutput(project);
    expect(project.git("cat-file", "--batch-all-objects", "--batch")).not.toMatch(/hunter2|PRIVATE KEY/);
    const modes = readdirSync(project.owner.folder, { recursive: true }).map(
      (name) => statSync(join(project.owner.folder, name)).mode & 0o777,
    );
    expect(new Set(modes)).toEqual(new Set([0o700, 0o600]));
  });

  test("stay out when the model adds them to git", async () => {
    const project = createProject({});
    project.write({ ".env": "TOKEN=1" });
    await project.take();
    project.write({ ".env": "TOKEN=2" });
    project.commit();
    expect(await taken(project)).toEqual({ names: [], leftOut: ["secret .env"] });
  });

  test("come back as they first were with a tree", async () => {
    const project = createProject({});
    project.write({ ".env": "first", "api/.env": "api", "same/.env": "same" });
    const start = await project.take();
    project.write({ ".env": "second" });
    expect(await project.take()).toBe(start);
    project.write({ work: "1" });
    const later = await project.take();
    project.sh("rm -r .env api");
    expect(await snapshots.restoreSecrets(project, later, ["api/.env"])).toEqual([".env"]);
    expect(project.read(".env")).toBe("second");
    expect(await snapshots.restoreSecrets(project, start)).toEqual([".env", "api/.env"]);
    expect([project.read(".env"), project.read("api/.env")]).toEqual(["first", "api"]);
    expect(statSync(project.path("api/.env")).mode & 0o777).toBe(0o600);
  });
});

describe("what checks write", () => {
  async function check(project, files) {
    project.write(files);
    await snapshots.setAsideCheckOutput(project);
  }

  test("is not work, until something else changes it", async () => {
    const project = createProject({});
    const start = await project.take();
    for (const text of ["1", "2"]) {
      await check(project, { "coverage/report": text, log: text });
      expect(await project.take()).toBe(start);
    }
    project.write({ log: "the model's", "coverage/report": "2" });
    expect(project.contents(await project.take())).toEqual({ log: "the model's" });
    await check(project, { log: "3" });
    expect(project.contents(await project.take())).toEqual({ log: "3" });
  });

  test("is still not work after the model's `git add`, while their changes to other files are", async () => {
    const project = createProject({ tracked: "1" });
    project.write({ untracked: "1" });
    await project.take();
    await check(project, { report: "1", tracked: "2", untracked: "2" });
    project.git("add", "--all");
    expect(project.contents(await project.take())).toEqual({ tracked: "2", untracked: "2" });
  });

  test("can be found again, since the user may have saved it", async () => {
    const project = createProject({});
    await project.take();
    await check(project, { essay: "the user's" });
    const id = project.git("hash-object", "essay");
    project.sh("git clean -fdq; git gc -q --prune=now");
    expect(project.git("cat-file", "blob", id)).toBe("the user's");
  });

  test("is not a file that a restore has brought back", async () => {
    const project = createProject({});
    project.write({ notes: "1" });
    const start = await project.take();
    project.sh("rm notes; echo notes > .git/info/exclude");
    await project.take();
    await snapshots.restore(project, start, ["notes"]);
    await check(project, {});
    expect(await project.take()).toBe(start);
  });
});
