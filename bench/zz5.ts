// @ts-nocheck
import { approve, report, startTestPi, write } from "../src/testing/index.ts";

const [count, maxParallel, delayMs] = process.argv.slice(2).map(Number);
const slow = (respond) => async (request) => {
  const reply = await respond(request);
  return { ...(typeof reply === "string" ? { text: reply } : reply), delayMs };
};
const worker = ({ text, fresh }) =>
  fresh.includes("wrote") ? report("complete") : write(/<story>\n([\w-]+)/.exec(text)?.[1] ?? "", "done\n");

import { installedPis } from "../src/testing/index.ts";

const P = installedPis()[0];
const userStories = Array.from({ length: count }, (_, i) => ({
  id: `US-${i}`,
  title: "Write its file",
  passes: i < (+process.env.DONE || 0),
}));
await using kit = await startTestPi({
  pi: process.env.P
    ? { ...P, command: [P.command[0], "--cpu-prof", "--cpu-prof-dir=/tmp/try/prof", ...P.command.slice(1)] }
    : P,
  git: true,
  env: { GIT_TRACE: "/tmp/try/git.trace" },
  files: { "prd.json": JSON.stringify({ branchName: "work", userStories }, null, 2) },
  script: { worker: slow(worker), evaluator: slow(approve) },
});
const t = performance.now();
await kit.client.run({
  objective: "Every story",
  mode: "backlog",
  criteria: [{ text: "There", check: "test -f prd.json" }],
  backlog: { maxParallel },
});
console.log(
  Math.round(performance.now() - t),
  kit.model.requests.map((r) => r.role[0] + ((r.receivedAt - t) / 1000).toFixed(1)).join(" "),
);
await kit.client.close();
