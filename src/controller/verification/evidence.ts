import { fenced, paragraphs } from "../../prompts/index.ts";
import type { Finding } from "../../protocol/types.ts";
import { truncate } from "../../text/strings.ts";
import type { Step } from "../step.ts";
import type { Trace } from "../work-history.ts";
import { changedFiles } from "./changes.ts";

interface Section {
  name: string;
  text: string;
  /** The share of the room to give its start, when it must be cut. */
  headShare: number;
}

/** What a judge is shown of the work, in at most `roomBytes`, saying what was cut. */
export async function evidenceOf(step: Step, checks: Finding[], roomBytes: number): Promise<string> {
  const { goal, ports } = step;
  const { trace } = step.history;
  const files = (await changedFiles(step, goal)) ?? (await ports.files.writtenSince(step, goal.createdAt));
  const diff = goal.base ? await ports.git.diff(step, goal.base.commit) : "";
  const caveat = diff && goal.base?.dirtyFile && "[This also shows edits that were uncommitted before the goal began.]";
  const sections: Section[] = [
    { name: "user-messages", text: Object.values(goal.steers).join("\n\n"), headShare: 0 },
    {
      name: "checks",
      text: checks.map(({ id, state, evidence }) => `${id} is ${state}: ${evidence}`).join("\n"),
      headShare: 0.5,
    },
    { name: "changed-files", text: files.join("\n") || "None.", headShare: 1 },
    { name: "diff", text: paragraphs(caveat, diff), headShare: 1 },
    { name: "tool-calls", text: callsOf(trace), headShare: 0 },
    { name: "last-reply-a-claim", text: trace.reply || goal.report, headShare: 0.5 },
  ].filter(({ text }) => text);

  // The smallest take what they need, and the rest share what is left.
  let room = roomBytes;
  const bytes = ({ text }: Section): number => Buffer.byteLength(text);
  [...sections]
    .sort((a, b) => bytes(a) - bytes(b))
    .forEach((section, index) => {
      const share = room / (sections.length - index);
      section.text = truncate(
        section.text,
        Math.floor((share * section.text.length) / bytes(section)),
        section.headShare,
      );
      room -= bytes(section);
    });
  return paragraphs(...sections.map(({ name, text }) => fenced(name, text)));
}

function callsOf({ calls, dropped }: Trace): string {
  return paragraphs(dropped > 0 && `[… ${dropped} earlier calls cut …]`, ...calls) || "None were recorded.";
}
