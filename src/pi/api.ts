// Only the old package name resolves on both lines of Pi. The types are the current line's.

import { existsSync, realpathSync } from "node:fs";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import {
  getAgentDir,
  getShellConfig,
  loadProjectContextFiles,
  SettingsManager,
  VERSION,
} from "@mariozechner/pi-coding-agent";
import type { Prompt } from "../controller/ports/agents.ts";
import type { Image } from "../protocol/types.ts";

export type {
  ExtensionAPI,
  ExtensionCommandContext,
  ExtensionContext,
  ExtensionUIContext,
  Theme,
  ToolDefinition,
} from "@earendil-works/pi-coding-agent";

export const PI_VERSION: string = VERSION;
export const IS_LEGACY = VERSION.startsWith("0.");
export const agentDir: () => string = getAgentDir;

/** The custom message type of everything that the goal says to a model. */
export const MESSAGE_TYPE = "goal";

export function contentOf({ text, images }: Prompt): string | ({ type: "text"; text: string } | Image)[] {
  return images?.length ? [{ type: "text", text }, ...images] : text;
}

/** `details` never reaches the model. It holds the line that people see in the message's place. */
export function customMessage(message: Prompt): Parameters<ExtensionAPI["sendMessage"]>[0] {
  return { customType: MESSAGE_TYPE, content: contentOf(message), display: true, details: message.summary };
}

/** One value for the whole process. Pi loads an extension's modules anew for each session. */
export function processWide<T>(name: string, make: () => T): T {
  const shared = globalThis as Record<symbol, T | undefined>;
  const key = Symbol.for(`pi-goalctl.${name}`);
  shared[key] ??= make();
  return shared[key];
}

/** False in a program that embeds Pi, whose arguments, signals and exit code are its own. */
export function isPiProgram(): boolean {
  const script = process.argv[1] ?? "";
  return process.title === "pi" || (existsSync(script) && realpathSync(script).includes("/pi-coding-agent/"));
}

export function modeOf(ctx: ExtensionContext): ExtensionContext["mode"] {
  if (ctx.mode) return ctx.mode;
  const asked = process.argv[process.argv.indexOf("--mode") + 1];
  if (ctx.hasUI) return asked === "rpc" ? "rpc" : "tui";
  return asked === "json" ? "json" : "print";
}

export function isHeadless(ctx: ExtensionContext): boolean {
  return (modeOf(ctx) === "print" || modeOf(ctx) === "json") && isPiProgram();
}

/** undefined on a Pi that has no notion of trust, and loads every project's files. */
export function projectTrust(ctx: ExtensionContext): boolean | undefined {
  return ctx.isProjectTrusted?.();
}

/** AGENTS.md and its kin, as a session that starts in `cwd` would read them. */
export function loadedInstructions(cwd: string): string {
  return JSON.stringify(loadProjectContextFiles({ cwd, agentDir: agentDir() }));
}

/** The provider that this process started with, which is the one that `--api-key` is for. The first call decides. */
export function startingProvider(ctx: ExtensionContext): string {
  return processWide("provider", () => ctx.model?.provider ?? "");
}

export interface PiSettings {
  shellPath?: string;
  shellCommandPrefix?: string;
  retry?: { enabled?: boolean; maxRetries?: number; baseDelayMs?: number };
  goal?: unknown;
  ralplan?: unknown;
}

export function merged<T>(base: T, over: T): T {
  const isObject = (value: unknown): value is Record<string, unknown> => value?.constructor === Object;
  if (!isObject(base) || !isObject(over)) return over === undefined ? base : over;
  return Object.fromEntries(Object.keys({ ...base, ...over }).map((key) => [key, merged(base[key], over[key])])) as T;
}

/** The user's settings, and the project's where Pi trusts it. */
export function piSettings(pi: ExtensionAPI, cwd: string): PiSettings {
  if (pi.getSettings) return pi.getSettings();
  const manager = SettingsManager.create(cwd);
  return merged(manager.getGlobalSettings(), manager.getProjectSettings());
}

/** The command line with which Pi's bash tool would run `command`. */
export function shellCommand({ shellPath, shellCommandPrefix }: PiSettings, command: string): string[] {
  const { shell, args } = getShellConfig(shellPath);
  return [shell, ...args, shellCommandPrefix ? `${shellCommandPrefix}\n${command}` : command];
}

export function textOf(content: string | readonly { type: string; text?: string }[] | undefined): string {
  if (typeof content === "string") return content;
  return (content ?? []).flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
}
