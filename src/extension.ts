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
  const extension = new LazyExtension(pi);
  const registerTools = toolRegistrar(pi, extension);
  registerFlags(pi);
  registerCommands(pi, extension);
  registerChips(pi);
  registerInlineStart(pi, extension, registerTools);
  extension.onGoal = registerTools;
  extension.onStart = () => {
    reportTakenNames(pi, extension);
    if (extension.setting("toolVisibility") !== "after-first-goal") registerTools();
  };
}
