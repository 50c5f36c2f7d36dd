import { loadInTurn } from "../async/lazy.ts";
import { type ExtensionAPI, MESSAGE_TYPE } from "../pi/api.ts";
import type { Extension } from "./context.ts";

/** Fenced, indented and inline code, quoted lines, and text in quotes. An apostrophe within a word opens none. */
const CODE_AND_QUOTES =
  /(```|~~~)[\s\S]*?(?:\1|$(?![\s\S]))|^(?: {4}|\t| *>).*|`[^`\n]*`|"[^"\n]*"|“[^“”\n]*”|「[^「」\n]*」|(?<![\p{L}\p{N}])['‘](?:[^'‘’\n]|(?<=\p{L})['’](?=\p{L}))*['’](?![\p{L}\p{N}])/gmu;

export function asksForGoal(text: string): boolean {
  if (!/\/goal\s|goal:/i.test(text)) return false;
  // A placeholder, so that a quoted objective still counts as one.
  return /(?<=\s)\/goal[ \t]+\S|^ *goal:[ \t]*\S/im.test(text.replace(CODE_AND_QUOTES, "_"));
}

/** Reminds the model of create_goal, in a hidden message after the user's own. */
export function registerInlineStart(pi: ExtensionAPI, extension: Extension, registerTools: () => void): void {
  let isAsked = false;
  pi.on("input", async ({ text, source }, ctx) => {
    isAsked = source !== "extension" && extension.setting("inlineStart") !== false && asksForGoal(text);
    if (isAsked) registerTools();
    isAsked &&= ctx.isIdle() && pi.getActiveTools().includes("create_goal");
  });
  pi.on("before_agent_start", async () => {
    if (!isAsked) return undefined;
    isAsked = false;
    const { prompt } = await loadInTurn(() => import("../prompts/index.ts"));
    return { message: { customType: MESSAGE_TYPE, content: prompt("inline"), display: false } };
  });
}
