// Installs the package as users do, outside the checkout. Needs the npm registry, and takes git's HEAD.
import { execFile } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { approve } from "pi-goalctl/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { FINISH, PIS, root, runToEnd, workspace } from "../support/kit.ts";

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
    expect(await runToEnd(space, [join(folder, "node_modules/.bin/goalctl"), ...args])).toMatchObject({
      code: 0,
      stderr: "",
    });
  });

  test.each(PIS)("`pi install` gives Pi $version a /goal", async (pi) => {
    const space = await workspace({ script: { main: FINISH, evaluator: approve } });
    expect((await runToEnd(space, [piIn(pi), "install", join(folder, "node_modules/pi-goalctl")])).code).toBe(0);
    expect(await runToEnd(space, [piIn(pi), "-p", "/goal Make it --for 1h"])).toMatchObject({
      code: 0,
      stdout: "Finished.\n",
    });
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

test("the Python client builds as a wheel, which installs", async () => {
  cpSync(root("clients/python"), join(base, "python"), { recursive: true });
  const pip = (words) => sh(base, "python3", "-m", "pip", ...words.split(" "));
  await pip("wheel --no-index --no-build-isolation --wheel-dir wheels ./python");
  await pip("install --no-index --find-links wheels --target site pi-goalctl");
  const code = "from pi_goalctl import blocking, start; print(start.__name__, blocking.Client.log.__name__)";
  expect(await sh(join(base, "site"), "python3", "-c", code)).toBe("start log\n");
  expect(readdirSync(join(base, "site/pi_goalctl"))).toContain("py.typed");
});
