import { CURRENT, PIS, root } from "./kit.ts";

/** Each runner on each line of Pi that has it. `extensions` is what Pi must load for it. */
export const RUNNERS = [
  ...PIS.map((pi) => ({ pi, runner: "pi", extensions: [] })),
  ...(CURRENT ? [{ pi: CURRENT, runner: "pi-subagents", extensions: [root("node_modules/pi-subagents")] }] : []),
];
