// Attaches to the Pi of this folder, and waits for its goal.
import { attach } from "pi-goalctl/client";

const pi = await attach();
const { goal } = await pi.wait();
console.log(goal?.status);
await pi.close();
