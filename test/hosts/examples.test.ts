import { readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { approve } from "pi-goalctl/testing";
import { expect, test } from "vitest";
import { tidyBackground } from "../support/background.ts";
import { FINISH, root, runToEnd, testPi, withGoalctl, workspace } from "../support/kit.ts";

const work = ["Not yet.", ...FINISH];
const PROJECT = {
  git: true,
  files: {
    "package.json": '{"scripts": {"test": "test -f done"}}',
    "prd.json": readFileSync(root("examples/prd.json"), "utf8"),
  },
  script: { main: work, worker: work, evaluator: approve },
};
const example = (name) => root(`examples/${name}`);

test.each([
  [["node", example("host.js")], /^complete Every criterion/],
  [["node", example("supervise.js")], /^worker 1 completed: "Not yet."\nworker 2 completed: "Finished."\ncomplete\n$/],
  [["node", example("editor.js")], /^main: write.*done\n/],
  [["sh", "-e", example("serve.sh")], /"id":2,"result":.*"status":"complete"/],
  [["sh", "-e", example("detach.sh")], /in the background[\s\S]*complete \(verified\)[\s\S]*Goal cleared/],
  [["sh", "-e", example("headless.sh")], /^Finished.\n$/],
  [["goalctl", "run", "--file", example("goal.json")], /complete \(verified\)/],
  [["goalctl", "run", "--backlog", "prd.json", "--check", "npm test"], /complete \(verified\)[\s\S]*1\/1 tasks done/],
])("%j", async (commandLine, output) => {
  const space = await workspace({ ...PROJECT, settings: { packages: [root()] } });
  symlinkSync(withGoalctl(space)[1], join(space.home, "goalctl"));
  tidyBackground(space);
  expect(await runToEnd(space, commandLine)).toMatchObject({ code: 0, stdout: expect.stringMatching(output) });
});

test("CommonJS can require the client", () => {
  const require = createRequire(import.meta.url);
  expect(require.resolve("pi-goalctl/client")).toBe(root("dist/client.cjs"));
  expect(require("pi-goalctl/client").extensionPath).toBe(resolve(root()));
});

test("attach.js", async () => {
  const kit = await testPi({ ...PROJECT, settings: { goal: { socket: true } } });
  await kit.client.create({ objective: "Say something" });
  expect(await runToEnd(kit, ["node", example("attach.js")])).toMatchObject({ code: 0, stdout: "complete\n" });
});

test("npm start", async () => {
  const space = await workspace();
  const { code, stdout } = await runToEnd(space, ["npm", "start"], { cwd: root() });
  const story =
    /Attempt 1[\s\S]*tests is met\n {2}integrity is unmet[\s\S]*Attempt 2[\s\S]*goal is complete[\s\S]*toLowerCase/;
  expect([code, stdout]).toEqual([0, expect.stringMatching(story)]);
  const report = /browser: (.*)/.exec(stdout)[1];
  expect(readFileSync(report, "utf8")).toContain("Fix slugify");
  rmSync(dirname(report), { recursive: true });
  const script = ["Done.", "Sure.", "Done."];
  space.model.script.main = ({ index }) => script[index % 3];
  const own = await runToEnd(space, ["npm", "start", "--", "--model", "scripted/small"], { cwd: root() });
  expect([own.stdout, space.model.requests[0].body.model]).toEqual([
    expect.stringContaining("your model scripted/small"),
    "small",
  ]);
});

test("each example in the docs is one of these files, and each link leads somewhere", () => {
  const pages = [
    "README.md",
    ...readdirSync(root("docs"))
      .filter((name) => name.endsWith(".md"))
      .map((name) => `docs/${name}`),
  ];
  let examples = 0;
  for (const page of pages) {
    const text = readFileSync(root(page), "utf8");
    for (const [, name, code] of text.matchAll(/<!-- (examples\/\S+) -->\n```\w*\n([\s\S]*?)^```/gm)) {
      expect(code, `${name} in ${page}`).toBe(readFileSync(root(name), "utf8"));
      examples++;
    }
    expect(text.match(/(?<!-->\n)^```(js|ts|python|lua)\n/gm), page).toBeNull();
    for (const [, link] of text.matchAll(/\]\((?!https?:)([^)#]+)/g))
      expect(() => readFileSync(join(dirname(root(page)), link)), link).not.toThrow();
  }
  expect(examples).toBeGreaterThan(5);
});
