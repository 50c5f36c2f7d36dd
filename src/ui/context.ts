// What commands, tools and the display need from the extension around them.
import type { Engine } from "../controller/engine.ts";
import type { ExtensionAPI, ExtensionContext, ExtensionUIContext, PiSettings } from "../pi/api.ts";
import type { Call, GoalSettings, Session } from "../protocol/types.ts";
import type { Notifier } from "./notifier.ts";

/** One session's controller. Changes go through `call`; `engine` is for reading. */
export interface Controller {
  info: Session;
  engine: Engine;
  call: Call;
}

/** Tells the person, wherever they are. `text` must be safe to print. */
export type Say = (text: string, level?: "info" | "warning" | "error") => void;

/** What Pi gave at the session's start. */
export interface Started {
  ctx: ExtensionContext;
  /** Kept apart from `ctx`, because it still works after the session is gone. */
  ui: ExtensionUIContext;
  hasUI: boolean;
  reason: string;
  settings: PiSettings;
}

export interface CommandContext extends Controller, Started {
  pi: ExtensionAPI;
  say: Say;
  notifier: Notifier;
  /** Set in print and JSON mode. */
  headless: { fail(exitCode: number): void; hold(): Promise<void> } | undefined;
}

/** The extension before its controller has loaded. */
export interface Extension {
  /** Loads the controller, if that has not happened yet. */
  load(): Promise<CommandContext & { receiveFromChannel(text: string): void }>;
  say: Say;
  /** Unchecked, for what must be known before the controller loads. */
  setting<K extends keyof GoalSettings>(key: K): GoalSettings[K] | undefined;
}
