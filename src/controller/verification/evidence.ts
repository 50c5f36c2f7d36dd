// What a judge is shown of the work.
import { findingsForModels } from "../../goal/hidden.ts";
import type { GoalState } from "../../goal/state.ts";
import { fenced, paragraphs } from "../../prompts/index.ts";
import type { Finding } from "../../protocol/types.ts";
import { truncate } from "../../text/strings.ts";
import type { Trace } from "../runs/trace.ts";
import type { Step } from "../step.ts";
import { filesOf } from "../work/places.ts";
import { changedPaths } from "../work/trees.ts";

/** The diff shows what the calls did, so they need less room beside one. */
const CALLS_BYTES = { withDiff: 6000, alone: 20_000 };
const LEAST_CALL_BYTES = 150;
const LEAST_FILE_BYTES = 400;
const REPLY_CHARS = 3000;
const PASSED_CHECK_CHARS = 600;

export interface Section {
  name: string;
  text: string;
  /** The share of the room to give its start, when it must be cut. */
  headShare: number;
}

/** The parts that are not empty, in `roomBytes` together. The smallest take what they need, and the rest share what is left. */
export function fitted<Part extends Omit<Section, "name">>(parts: Part[], roomBytes: number): Part[] {
  const bytes = ({ text }: Part): number => Buffer.byteLength(text);
  const copies = parts.filter(({ text }) => text).map((part) => ({ ...part }));
  let room = roomBytes;
  for (const [index, part] of copies.toSorted((a, b) => bytes(a) - bytes(b)).entries()) {
    const share = room / (copies.length - index);
    part.text = truncate(part.text, Math.floor((share * part.text.length) / bytes(part)), part.headShare);
    room -= bytes(part);
  }
  return copies;
}

/** A diff in which each file gets a fair share of the room, tests and their configuration first. */
export async function patchBetween(
  step: Step,
  from: string,
  to: string,
  roomBytes: number,
  paths?: string[],
): Promise<string> {
  const { snapshots, integrity } = step.ports;
  if (from === to) return "";
  const place = filesOf(step, step.goal);
  const rank = (path: string): number => (integrity.isTestOrConfig(path) ? 0 : 1);
  const all = (paths ?? (await changedPaths(step, place, from, to))).toSorted((a, b) => rank(a) - rank(b));
  const shown = all.slice(0, Math.max(1, Math.floor(roomBytes / LEAST_FILE_BYTES)));
  const limits = { maxFileBytes: 4 * roomBytes, maxBytes: 4 * roomBytes * shown.length };
  const files = (await snapshots.diff(place, from, to, { paths: shown, ...limits })).sort(
    (a, b) => rank(a.path) - rank(b.path),
  );
  const parts = files.map(({ patch }) => ({ text: patch.trimEnd(), headShare: 0.7 }));
  const more = all.length - shown.length;
  return [
    ...fitted(parts, roomBytes).map(({ text }) => text),
    ...(more > 0 ? [`[… ${more} more files cut …]`] : []),
  ].join("\n");
}

/** What the user has said since they set the goal. */
export function userSections({ steers, followUps, chat }: GoalState): Section[] {
  const messages = Object.values(steers).filter((message) => !followUps.includes(message));
  return [
    { name: "user-also-requires", text: paragraphs(...followUps), headShare: 0.5 },
    { name: "user-messages", text: paragraphs(...messages), headShare: 0 },
    { name: "user-said-in-chat", text: paragraphs(...Object.values(chat)), headShare: 0 },
  ];
}

export function describeFindings(findings: Finding[], mostChars = Infinity): string {
  return findings
    .map(({ id, state, evidence }) => `${id} is ${state}: ${truncate(evidence, mostChars, 0.2)}`)
    .join("\n");
}

function callsOf({ calls, dropped, reads }: Trace, roomBytes: number): string {
  const shown = calls.slice(-Math.floor(roomBytes / LEAST_CALL_BYTES));
  const cut = dropped + calls.length - shown.length;
  const parts = shown.map((text) => ({ text, headShare: 0.6 }));
  return (
    paragraphs(
      reads > 0 && `[${reads} calls that only read are left out]`,
      cut > 0 && `[… ${cut} earlier calls cut …]`,
      ...fitted(parts, roomBytes).map(({ text }) => text),
    ) || "None were recorded."
  );
}

export interface Shown {
  checks: Finding[];
  /** The snapshot that is judged. */
  tree: string | undefined;
  notes?: string[] | undefined;
}

/** The files that the goal has changed, up to `tree`. */
export function changedFiles(step: Step, tree: string | undefined): Promise<string[]> {
  const { goal, ports } = step;
  return goal.trees
    ? changedPaths(step, filesOf(step, goal), goal.trees.base, tree ?? goal.trees.latest)
    : ports.files.writtenSince(step, goal.createdAt);
}

/** In at most `roomBytes`, saying what was cut. */
export async function evidenceOf(step: Step, { checks, tree, notes = [] }: Shown, roomBytes: number): Promise<string> {
  const { goal } = step;
  const { trace } = step.history;
  const span = goal.trees && ([goal.trees.base, tree ?? goal.trees.latest] as const);
  const files = await changedFiles(step, tree);
  const ofChecks = (findings: Finding[]): string =>
    describeFindings(findingsForModels(goal.spec.criteria, findings), PASSED_CHECK_CHARS);
  const sections = (diff: string): Section[] => [
    ...userSections(goal),
    { name: "checks-before-the-work", text: ofChecks(goal.baseline?.findings ?? []), headShare: 0.5 },
    { name: "checks", text: paragraphs(ofChecks(checks), ...notes), headShare: 0.5 },
    { name: "changed-files", text: files.join("\n") || "None.", headShare: 1 },
    { name: "diff", text: diff, headShare: 1 },
    {
      name: "tool-calls",
      text: callsOf(trace, span && files.length > 0 ? CALLS_BYTES.withDiff : CALLS_BYTES.alone),
      headShare: 0,
    },
    {
      name: "last-reply-a-claim",
      text: truncate(trace.reply || goal.report, files.length > 0 ? REPLY_CHARS : roomBytes),
      headShare: 0.5,
    },
  ];
  // The diff is cut file by file, so it must know its room beforehand. It gets at least half.
  const others = fitted(sections(""), span ? roomBytes / 2 : roomBytes);
  const diffRoom = roomBytes - others.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0);
  const diff = span ? await patchBetween(step, ...span, Math.floor(diffRoom * 0.95), files) : "";
  return paragraphs(...fitted(sections(diff), roomBytes).map(({ name, text }) => fenced(name, text)));
}
