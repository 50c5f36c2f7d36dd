import { start } from "pi-goalctl/client";

const pi = await start(); // runs `pi` in this folder, with the extension
const goal = await pi.run({
  objective: "Make the tests pass",
  criteria: [{ text: "The tests pass", check: "npm test" }],
  limits: { costUsd: 5 },
});
console.log(goal.status, goal.reason.message);
await pi.close();
