// Installs the package as users do, outside the checkout. Needs the npm registry, and takes git's HEAD.
import { execFile } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { approve } from "pi-goalctl/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { editor } from "../support/acp.ts";
import { DONE, FINISH, has, PIS, root, runToEnd, workspace } from "../support/kit.ts";
import { mcp } from "../support/mcp.ts";

const base = mkdtempSync(join(tmpdir(), "goalctl-install-"));
const sh = async (cwd, command, ...args) =>
  (await promisify(execFile)(command, args, { cwd, maxBuffer: Infinity })).stdout;
const packageOf = ({ version }) => `${version.startsWith("0.") ? "@mariozechner" : "@earendil-works"}/pi-coding-agent`;
const piIn = (pi) => join(base, pi.version, "node_modules/.bin/pi");

async function project(name, ...packages) {
  const folder = join(base, name);
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), '{"type": "module"}');
  await sh(folder, "npm", "install", "--prefer-offline", ...packages);
  return folder;
}

const WAYS = {
  async tarball() {
    await sh(root(), "npm", "pack", "--pack-destination", base);
    return join(
      base,
      readdirSync(base).find((name) => name.endsWith(".tgz")),
    );
  },
  git: async () => `git+file://${root()}`,
  // What `pi install git:…` does.
  async clone() {
    await sh(base, "git", "clone", "--quiet", root(), "checkout");
    await sh(join(base, "checkout"), "npm", "install", "--omit=dev", "--prefer-offline");
    return join(base, "checkout");
  },
};

const USER_CODE = `
import { type Goal, GoalError, start } from "pi-goalctl/client";
import { type Script, startTestPi } from "pi-goalctl/testing";
import schema from "pi-goalctl/schema/goal.json" with { type: "json" };
const status: Goal["status"] = "active";
// @ts-expect-error: the types are real.
const script: Script = { nobody: [] };
console.log(typeof start, typeof startTestPi, new GoalError("stale", "").code, schema.required[0], status, typeof script);
`;

const COMMONJS_CODE = `
import { type Goal, GoalError, start } from "pi-goalctl/client";
// @ts-expect-error: the types are real.
const status: Goal["status"] = "unheard of";
console.log(typeof start, new GoalError("stale", "").code, typeof status);
`;

beforeAll(() => Promise.all(PIS.map((pi) => project(pi.version, `${packageOf(pi)}@${pi.version}`))), 300_000);
afterAll(() => rmSync(base, { recursive: true, force: true }), 300_000);

describe.each(Object.keys(WAYS))("from a %s", (way) => {
  let folder;
  const goalctl = () => join(folder, "node_modules/.bin/goalctl");
  beforeAll(async () => {
    folder = await project(way, await WAYS[way](), "@types/node@20");
  }, 300_000);

  test("the client, the test kit and the schemas import, with their types", async () => {
    writeFileSync(join(folder, "user.ts"), USER_CODE);
    const options = "--strict --module nodenext --target esnext --types node --rewriteRelativeImportExtensions".split(
      " ",
    );
    await sh(folder, root("node_modules/.bin/tsc"), ...options, "--noEmit", "user.ts");
    await sh(folder, root("node_modules/.bin/esbuild"), "user.ts", "--outfile=user.js");
    expect(await sh(folder, process.execPath, "user.js")).toBe("function function -32004 objective active object\n");
    expect(readdirSync(join(folder, "node_modules")).filter((name) => /mariozechner|earendil/.test(name))).toEqual([]);
  });

  test.each(PIS)("goalctl finishes a worker goal on Pi $version, installed alone", async (pi) => {
    const space = await workspace({ files: { a: "" }, script: { worker: FINISH, evaluator: approve } });
    const args = ["run", "Make it", "--worker", "--check", "test -f done", "--protect", "a", "--pi", piIn(pi)];
    expect(await runToEnd(space, [goalctl(), ...args])).toMatchObject({ code: 0, stderr: "" });
  });

  async function piInstall(space, pi) {
    expect((await runToEnd(space, [piIn(pi), "install", join(folder, "node_modules/pi-goalctl")])).code).toBe(0);
  }

  test.each(PIS)("`pi install` gives Pi $version a /goal", async (pi) => {
    const space = await workspace({ script: { main: FINISH, evaluator: approve } });
    await piInstall(space, pi);
    expect(await runToEnd(space, [piIn(pi), "-p", "/goal Make it --for 1h"])).toMatchObject({
      code: 0,
      stdout: "Finished.\n",
    });
  });

  /** The clone stands for `pi install`, so there Pi has the extension already. Elsewhere goalctl must load it. */
  async function installedIn(pi) {
    const space = await workspace({ script: { main: FINISH, evaluator: approve } });
    if (way === "clone") await piInstall(space, pi);
    return { ...space, goalctl: [goalctl()] };
  }

  test.each(PIS)("an editor finishes a goal through `goalctl acp` on Pi $version", async (pi) => {
    const space = await installedIn(pi);
    const agent = await editor(space, { args: ["--pi", piIn(pi)] });
    const { text } = await (await agent.newSession()).prompt('/goal Make it --check "test -f done"');
    expect([text, has(space, "done")]).toEqual([expect.stringContaining("complete (verified)"), true]);
    expect(await agent.quit()).toMatchObject({ code: 0, stderr: "" });
  });

  test.each(PIS)("a parent finishes a goal through `goalctl mcp` on Pi $version", async (pi) => {
    const space = await installedIn(pi);
    const { call } = await mcp(space, "--allow-checks", "--pi", piIn(pi));
    await call("goal_create", { ...DONE, id: "a" });
    const { goal } = await call("goal_wait", { goalId: "a" });
    expect([goal.reason.code, has(space, "done")]).toEqual(["verified", true]);
  });
});

test("a CommonJS extension requires the client, with its types", async () => {
  const folder = join(base, "tarball");
  writeFileSync(join(folder, "extension.cts"), COMMONJS_CODE);
  const options = "--strict --module node16 --target es2022 --types node extension.cts".split(" ");
  await sh(folder, root("node_modules/.bin/tsc"), ...options);
  expect(await sh(folder, process.execPath, "extension.cjs")).toBe("function -32004 string\n");
});

test("the package holds only what users need", () => {
  expect(readdirSync(join(base, "tarball/node_modules/pi-goalctl")).join(" ")).toBe(
    "CHANGELOG.md LICENSE README.md bin clients dist docs package.json schema skills src",
  );
});

test("the Python client builds as a wheel, which installs and runs a goal", async () => {
  cpSync(root("clients/python"), join(base, "python"), { recursive: true });
  const pip = (words) => sh(base, "python3", "-m", "pip", ...words.split(" "));
  await pip("wheel --no-index --no-build-isolation --wheel-dir wheels ./python");
  await pip("install --no-index --find-links wheels --target site pi-goalctl");
  expect(readdirSync(join(base, "site/pi_goalctl"))).toContain("py.typed");

  for (const example of ["host.py", "host_blocking.py"]) {
    const files = { "package.json": '{"scripts": {"test": "test -f done"}}' };
    const space = await workspace({ files, script: { main: FINISH, evaluator: approve } });
    const PATH = [join(base, "tarball/node_modules/.bin"), dirname(piIn(PIS[0])), space.env.PATH].join(":");
    const env = { ...space.env, PATH, PYTHONPATH: join(base, "site") };
    expect(await runToEnd(space, ["python3", root(`examples/${example}`)], { env })).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("complete"),
    });
  }
});
