import type { OpenOptions } from "./client.ts";
import type { DialogHandler } from "./pi-connection.ts";

export interface StartOptions extends OpenOptions {
  /** The program and its first arguments, such as `["ssh", "host", "pi"]`. Default: `["pi"]`. */
  command?: string[] | undefined;
  /** Pi's own arguments. `--mode rpc` is added. */
  args?: string[];
  cwd?: string;
  /** Pi's whole environment. Default: this process's. */
  env?: NodeJS.ProcessEnv;
  /** Load this package's extension, unless Pi has its own copy. Default: only when `command` is not given, since that may be remote. */
  loadExtension?: boolean;
  /** Give Pi a process group of its own, so that Ctrl-C in the terminal does not reach it. */
  detached?: boolean;
  /**
   * Join the background Pi of `cwd`, and start it if there is none. It outlives this process, and keeps its
   * goal and its open dialogs for the next client. `command`, `args` and `env` are those of whoever started it.
   */
  background?: boolean;
  /** Without one, dialogs are cancelled, or in a background Pi left to another client. */
  onDialog?: DialogHandler | undefined;
}
