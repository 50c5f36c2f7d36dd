// What an editor extension does each time that it loads: join the folder's background Pi, and catch up.
import { start } from "pi-goalctl/client";

const pi = await start({ background: true, activity: true });
const events = pi.events();
const { goal } = await pi.get();
if (!goal || goal.status === "complete") {
  await pi.create({ objective: "Make the tests pass", criteria: [{ text: "The tests pass", check: "npm test" }] });
} else if (goal.status !== "active") await pi.resume();

let shown = 0;
function show({ index, kind, role, text }) {
  if (index > shown && kind === "tool_start") console.log(`${role}: ${text}`);
  shown = Math.max(shown, index);
}
(await pi.log()).items.forEach(show);
for await (const { method, params } of events) {
  if (method === "goal/activity") show(params);
  if (method === "goal/updated" && params.goal?.status !== "active") break;
}
await pi.close(); // Pi runs on.
