// A parent program that hands a goal to background workers, and reacts as each one ends.
import { start } from "pi-goalctl/client";

const pi = await start();
const events = pi.events();
await pi.create({
  objective: "Make the tests pass",
  criteria: [{ text: "The tests pass", check: "npm test" }],
  protect: ["package.json"],
  mode: "worker",
});

for await (const { method, params } of events) {
  if (method === "subagent:complete") {
    const { attempt, state, output, error } = params.worker;
    console.log(`worker ${attempt} ${state}: ${JSON.stringify(error ?? output)}`);
    if (state === "stalled") await pi.steer({ message: "Run long commands in the background." });
  }
  if (method === "goal/updated" && params.goal?.status !== "active") {
    console.log(params.goal?.status);
    break;
  }
}
await pi.close();
