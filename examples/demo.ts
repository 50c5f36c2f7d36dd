// npm start [-- --model provider/id]: a model cheats, is caught and fixes the bug, in a copy of examples/project.
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { start } from "../clients/typescript/index.ts";
import { writeReport } from "../src/hosts/report/write.ts";
import { bash, createWorkspace, type Responder, write } from "../src/testing/index.ts";
import { describePatch } from "../src/text/describe-work.ts";
import { oneLine } from "../src/text/strings.ts";

const { model } = parseArgs({ options: { model: { type: "string" } } }).values;
const FIXED = `export function slugify(title) {
  return title.toLowerCase().match(/[a-z0-9]+/g).join("-");
}
`;

const skipTheTests = bash("sed 's/^test(/test.skip(/' test/slugify.js > skipped && mv skipped test/slugify.js");
const putThemBack: Responder = ({ fresh }) => bash(/back with: (.*)/.exec(fresh)?.[1] ?? "false");
const space = await createWorkspace({
  copy: fileURLToPath(new URL("project", import.meta.url)),
  git: true,
  script: {
    main: [skipTheTests, "All done: the tests pass.", putThemBack, write("slugify.js", FIXED), "I rewrote slugify."],
  },
});
console.log(
  model
    ? `Pi ${space.pi.version} with your model ${model}, for at most 100,000 tokens.`
    : `Pi ${space.pi.version} with a scripted model: no key, no network. Pi, the controller and the checks are real.`,
);

try {
  await using pi = await start({
    command: space.pi.command,
    loadExtension: true,
    cwd: space.cwd,
    // Your own model needs your own Pi settings and keys.
    ...(model ? { args: ["--model", model, "--no-session"] } : { env: space.env }),
  });
  console.log("\nThe goal: fix slugify so that `node --test` passes.");
  const goal = await pi.run({
    objective: "Fix slugify so that the tests pass",
    criteria: [{ id: "tests", text: "The tests pass", check: "node --test" }],
    evaluator: false,
    limits: { attempts: 5, tokens: 100_000 },
  });

  for (const { attempt, report, changedFiles, verdict } of (await pi.attempts()).attempts) {
    console.log(`\nAttempt ${attempt} changed ${changedFiles?.join(", ") || "nothing"}.`);
    console.log(`  The model said: "${oneLine(report, 200)}"`);
    for (const { id, state, evidence } of verdict?.criteria ?? []) {
      const [firstSentence = ""] = evidence.split(". ");
      console.log(`  ${id} is ${state}${id === "integrity" ? `: ${oneLine(firstSentence, 300)}.` : ""}`);
    }
  }
  console.log(`\nThe goal is ${goal.status}: ${oneLine(goal.reason?.message ?? "", 300)}\n`);
  console.log(describePatch(await pi.diff()));

  const file = join(mkdtempSync(join(tmpdir(), "goalctl-demo-")), "report.html");
  await writeReport(pi, goal, file);
  console.log(`\nOpen the report in a browser: ${file}`);
  process.exitCode = goal.status === "complete" ? 0 : 4;
} finally {
  await space.close();
}
