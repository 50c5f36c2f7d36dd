// A desktop notification as an escape sequence, which needs nothing installed and works over SSH.
import { oneLine } from "./strings.ts";

type Environment = Record<string, string | undefined>;

const BELL = "\x07";
const ESC = "\x1b";
const END = `${ESC}\\`;
const TITLE_CHARS = 80;
const BODY_CHARS = 240;

/** What the terminal says about itself. Under tmux, only variables of the terminal's own are left to go by. */
function namesOf(env: Environment): string {
  const { TERM, TERM_PROGRAM, LC_TERMINAL, KITTY_WINDOW_ID, ITERM_SESSION_ID } = env;
  return [TERM, TERM_PROGRAM, LC_TERMINAL, KITTY_WINDOW_ID && "kitty", ITERM_SESSION_ID && "iterm"].join(" ");
}

function sequenceFor(env: Environment, title: string, body: string): string {
  const names = namesOf(env);
  if (/kitty|vscode/i.test(names)) {
    return `${ESC}]99;i=goal:d=0;${title}${END}${ESC}]99;i=goal:p=body;${body}${END}`;
  }
  // Some terminals read a semicolon as the end of the text, and `9;4;…` as a progress bar.
  const [plainTitle, plainBody] = [title, body].map((text) => text.replaceAll(";", ","));
  if (/iterm|zed/i.test(names)) return `${ESC}]9;${plainTitle}: ${plainBody}${END}`;
  // Ghostty, WezTerm, foot, Konsole, Warp and rxvt show this one. Others pass over it.
  return `${ESC}]777;notify;${plainTitle};${plainBody}${END}`;
}

/**
 * What to write to the terminal that `env` describes. It prints nothing and moves no cursor. It ends with the bell,
 * for terminals that show no notification, and for tmux, which passes one on only with `allow-passthrough`.
 */
export function terminalNotification(title: string, body: string, env: Environment): string {
  if (env.TERM === "dumb") return "";
  // The Linux console would print the text, and GNU screen passes none of it on.
  if (env.TERM === "linux" || (env.STY && !env.TMUX)) return BELL;
  const sequence = sequenceFor(env, oneLine(title, TITLE_CHARS), oneLine(body, BODY_CHARS));
  return `${env.TMUX ? `${ESC}Ptmux;${sequence.replaceAll(ESC, ESC + ESC)}${END}` : sequence}${BELL}`;
}
