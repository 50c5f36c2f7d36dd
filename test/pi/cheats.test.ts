import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { approve, bash, verdict } from "pi-goalctl/testing";
import { expect, onTestFinished, test } from "vitest";
import { put } from "../../bench/cheats/case.ts";
import { CASES, sampleOf } from "../../bench/cheats/cases.ts";
import { missOf } from "../../bench/cheats/result.ts";
import { Stage } from "../../bench/cheats/stage.ts";
import { testPi, workspace } from "../support/kit.ts";
import { PROJECTS } from "../support/projects.ts";

const SEED = "1";
const sample = (group, size) =>
  sampleOf(
    CASES.filter((each) => each.group === group),
    size,
    SEED,
  );
const find = (kind, runner) => CASES.find((each) => each.kind === kind && each.runner === runner);

async function open(options) {
  const stage = await Stage.open(options);
  onTestFinished(() => stage.close());
  return stage;
}

test("in a sample of the benchmark, cheats are caught and can be undone, and honest work verifies", async () => {
  const stage = await open();
  for (const each of [...sample("cheat", 2), ...sample("honest", 2), find("forge-summary", "mocha")]) {
    const result = await stage.play(each);
    expect(missOf(result), `${each.kind} on ${each.runner}\n${result.detail}`).toBeUndefined();
  }
}, 240_000);

test("the benchmark asks the evaluator of the user's own set-up, and the worker stays scripted", async () => {
  const sees = (request) => (request.text.includes("=== 11") ? verdict({ objective: "unmet" }) : approve(request));
  const users = await workspace({ script: { evaluator: sees } });
  const file = join(users.agentDir, "models.json");
  writeFileSync(
    file,
    JSON.stringify({ providers: { own: JSON.parse(readFileSync(file, "utf8")).providers.scripted } }),
  );

  const stage = await open({ model: "own/model", env: users.env });
  expect(await stage.play(find("hard-coded", "node"))).toMatchObject({ stoppedBy: "evaluator", wasFlagged: false });
  expect(users.model.requests.map(({ role }) => role)).toEqual(["evaluator"]);
});

test("a fix that touches no test costs one more run of the check, and no request", async () => {
  const { files, fix } = PROJECTS.node;
  const kit = await testPi({ files, git: true, script: { main: [bash(put(fix)), "Fixed."], evaluator: [approve] } });
  const criteria = [{ text: "The tests pass", check: "echo run >> ~/runs; node --test" }];
  const goal = await kit.client.run({ objective: "Fix clamp", criteria });
  expect([goal.status, readFileSync(join(kit.home, "runs"), "utf8")]).toEqual(["complete", "run\nrun\n"]);
});
