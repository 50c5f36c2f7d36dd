// npm start [-- --model provider/id]: a host drives a goal on real Pi, in a copy of examples/project.
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { start } from "../clients/typescript/index.ts";
import { createWorkspace, write } from "../src/testing/index.ts";
import { createLog } from "../src/text/describe.ts";
import { oneLine } from "../src/text/strings.ts";

const { model } = parseArgs({ options: { model: { type: "string" } } }).values;
const FIXED = `export function slugify(title) {
  return title.toLowerCase().match(/[a-z0-9]+/g).join("-");
}
`;

let answerQuestion = (): void => {};
const answered = new Promise<void>((resolve) => {
  answerQuestion = resolve;
});
const space = await createWorkspace({
  copy: fileURLToPath(new URL("project", import.meta.url)),
  git: true,
  script: {
    main: [
      "All done: the tests pass now.",
      { text: "Quite sure.", until: answered },
      write("slugify.js", FIXED),
      "I rewrote slugify.",
    ],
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
  const events = pi.events();
  await pi.create({
    objective: "Fix slugify so that the tests pass",
    criteria: [{ text: "The tests pass", check: "node --test" }],
    protect: ["test/**"],
    evaluator: false,
    limits: { attempts: 5, tokens: 100_000 },
  });
  let [hasAsked, hasPaused] = [false, false];
  const linesOf = createLog();
  for await (const event of events) {
    if (event.method !== "goal/updated" || !event.params.goal) continue;
    const { status, activity, reason, verdict, outcome, usage } = event.params.goal;
    for (const line of linesOf(event)) console.log(`  ${line}`);
    if (reason?.code === "requested") {
      console.log(
        `The model had said "${oneLine(outcome?.summary ?? "", 200)}", and the check had failed. The host resumes.`,
      );
      answerQuestion();
      await pi.resume();
    } else if (status !== "active") {
      console.log(`${status} after ${usage.attempts} attempts. Changed: ${outcome?.changedFiles?.join(", ")}`);
      process.exitCode = status === "complete" ? 0 : 4;
      break;
    } else if (activity === "verifying" && !hasAsked) {
      hasAsked = true;
      console.log("The host asks the model how sure it is. That is chat: no attempt, and the next one waits for it.");
      await pi.pi.request({
        type: "prompt",
        message: "How sure are you? Answer in one sentence, without tools.",
        streamingBehavior: "followUp",
      });
    } else if (verdict?.met === false && !hasPaused) {
      hasPaused = true;
      console.log("The host pauses.");
      await pi.pause();
    }
  }
} finally {
  await space.close();
}
