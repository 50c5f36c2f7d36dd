// Whether the first word after /goal is a subcommand, or the objective's own verb.
import { SUBCOMMANDS, type Subcommand } from "../names.ts";
import { isWithin } from "./words.ts";

/** What goal the session has. */
export type Standing = "none" | "unfinished" | "complete";

const wordList = (words: string): Set<string> => new Set(words.split(/\s+/));

/** After "start", "edit" or "reopen", such a word makes that the verb of a sentence. */
const OBJECT =
  /^(the|an?|my|our|your|all|each|every|any|this|that|these|those|its|up|on|off|with|by|from|over|to|at|in)\s/;
const GERUND = /^(?!\w*thing|bring|string|spring|swing)[a-z]{2,}ing\b/;
const SETTING =
  /^(limits\.|evaluator\.|worker\.|(workerPrompt|retryDelaysSec|inlineStart|toolVisibility|socket|onStop)\b)/i;
/** How a message to whoever works on the goal begins, and an objective's second word does not. */
const MESSAGE = /^(and|but|also|then|please|now|with|using|it)\b|^\p{Lu}\p{Ll}+\s/u;

const SNAPSHOT = /^(\d+|[\da-f]{7,64})$/;
const ROLLBACK = /^(to )?(attempt )?(\d+|[\da-f]{7,64})( --\S+)?$/;

/** What people type to control a goal, besides the subcommands. */
const CONTROL_WORDS = wordList(`stop cancel abort kill quit exit end off done finished show continue reset restart
  retry undo revert roll delete remove drop forget skip merge apply approve reject wait hold progress info history go
  yes no y n ok okay unpause never nevermind what what's how how's`);
/** Speaks of the goal itself, whatever follows. */
const ABOUT_THE_GOAL =
  /^(stop|cancel|abort|pause|continue|retry|clear|discard|undo)(,|\s+(it|and|(the|this|my) (current )?goal)\b|\s+(the |this )?(task|work|job)$)/i;
/** Words that name no work. */
const FILLER = wordList(`it its it's this that the a my our all everything goal goals working run loop
  attempt attempts change changes result current last latest previous now please pls for on to with of me up back again
  ahead and just right here is are you we doing going yet mind as anyway so far thanks`);

const isSubcommand = (word: string): word is Subcommand => SUBCOMMANDS.some((name) => name === word);
const plainWords = (text: string): string[] =>
  text
    .toLowerCase()
    .split(/[\s.,;:!?]+/)
    .filter(Boolean);
const isFiller = (text: string): boolean => plainWords(text).every((word) => FILLER.has(word));

/** Attempts' numbers, trees and paths. */
function isDiffArguments(rest: string): boolean {
  const words = rest.replace(/\s--\s.*/s, "").split(/\s+/);
  return words.every((word) => SNAPSHOT.test(word) || /\/|\.\w/.test(word));
}

function takes(subcommand: Subcommand, rest: string, standing: Standing): boolean {
  const isNewText = !OBJECT.test(rest) && !GERUND.test(rest) && !isFiller(rest);
  switch (subcommand) {
    case "start":
      return isNewText;
    case "edit":
      return standing === "unfinished" && isNewText;
    case "resume":
    case "steer":
      return standing === "unfinished";
    case "reopen":
      return standing === "complete" && (!OBJECT.test(rest) || MESSAGE.test(rest));
    case "settings":
      return SETTING.test(rest);
    case "diff":
      return isDiffArguments(rest);
    case "rollback":
      return ROLLBACK.test(rest);
    default:
      return false;
  }
}

/** Those that do no harm, so that "pause it" and "status please" can simply be done. */
const FORGIVING: Subcommand[] = ["status", "pause", "log", "diff", "list", "help"];

/** The first word is a subcommand only if the rest fits it. With no subcommand, all of it is an objective. */
export function splitSubcommand(text: string, standing: Standing): { subcommand?: Subcommand; rest: string } {
  const [, first = "", rest = ""] = /^(\S*)\s*(.*)$/s.exec(text) ?? [];
  if (!first) return { subcommand: "status", rest };
  const word = first.toLowerCase().replace(/[.,:!?]+$/, "");
  if (!isSubcommand(word)) return { rest: text };
  const isForgiving = FORGIVING.includes(word) || (word === "resume" && standing === "unfinished");
  if (!rest || (isForgiving && isFiller(rest))) return { subcommand: word, rest: "" };
  // "Start Redis at boot" is a sentence.
  const isSentence = first !== word && word !== "resume" && word !== "steer";
  const fits = rest.startsWith("--") || (!isSentence && takes(word, rest, standing));
  return fits ? { subcommand: word, rest } : { rest: text };
}

/** Why `objective` may have been meant as a command, if it may. Nothing is then started without asking. */
export function doubtAbout(objective: string, standing: Standing): string | undefined {
  const [first = "", ...others] = plainWords(objective);
  const rest = objective.replace(/^\S*\s*/, "");
  const near = SUBCOMMANDS.find((name) => name === first) ?? SUBCOMMANDS.find((name) => isWithin(1, first, name));
  const isControl = (word: string): boolean => CONTROL_WORDS.has(word) || isSubcommand(word);
  const namesNoWork = (word: string): boolean => isControl(word) || FILLER.has(word) || SNAPSHOT.test(word);
  const beginsAsCommand = near || !first || first.startsWith("-") || isControl(first);
  const isAllControl = others.every(namesNoWork) && (beginsAsCommand || (FILLER.has(first) && others.some(isControl)));
  if (isAllControl || ABOUT_THE_GOAL.test(objective))
    return near && near !== "start"
      ? `Did you mean /goal ${near}?`
      : "It reads like a command. /goal help lists the commands.";
  if (first === "reopen" && standing === "complete") return "To reopen the complete goal: /goal reopen -- <message>.";
  const goesOn = near === "resume" || near === "reopen" || (first === "edit" && !OBJECT.test(rest));
  if (near === "steer" || (goesOn && (MESSAGE.test(rest) || (standing === "complete" && first === near)))) {
    if (standing === "unfinished") return `Did you mean /goal ${near === "reopen" ? "steer" : near}?`;
    return standing === "none"
      ? `There is no goal to ${near}.`
      : "The goal is complete. /goal reopen <message> takes it further.";
  }
  const isNearlyArguments = (first === "diff" || first === "rollback") && others.length === 1 && standing !== "none";
  return isNearlyArguments ? "/goal help says what diff and rollback take." : undefined;
}
