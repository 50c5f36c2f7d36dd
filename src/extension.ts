// Pi's entry point. It only registers names; the controller loads when a session first needs it.
import { LazyExtension } from "./bootstrap/lazy-extension.ts";
import type { ExtensionAPI } from "./pi/api.ts";
import { registerChips } from "./ui/chips.ts";
import { registerCommands, registerFlags, reportTakenNames } from "./ui/command-table.ts";
import { registerInlineStart } from "./ui/inline-start.ts";
import { toolRegistrar } from "./ui/tools.ts";

export default function goalctl(pi: ExtensionAPI): void {
  // Workers and subagents start no goals.
  if (process.env.PI_SUBAGENT_CHILD === "1") return;
  const instance = new LazyExtension(pi);
  const registerTools = toolRegistrar(pi, instance);
  registerFlags(pi);
  registerCommands(pi, instance);
  registerChips(pi);
  registerInlineStart(pi, instance, registerTools);
  instance.onGoal = registerTools;
  instance.onStart = () => {
    reportTakenNames(pi, instance);
    if (instance.setting("toolVisibility") !== "after-first-goal") registerTools();
  };
}
