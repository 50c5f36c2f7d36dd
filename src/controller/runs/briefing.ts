import { findingsForModels } from "../../goal/hidden.ts";
import { usesSessionAgent } from "../../goal/modes.ts";
import { OWN_FINDINGS, type Spec } from "../../goal/spec.ts";
import type { GoalState } from "../../goal/state.ts";
import { fenced, goOn, joined, type Message, paragraphs, prompt, taskValues } from "../../prompts/index.ts";
import type { Finding, Verdict } from "../../protocol/types.ts";
import { digest, EVIDENCE_CHARS, truncate } from "../../text/strings.ts";
import { RecentSet } from "./recent-set.ts";

const FEEDBACK_CHARS = 12_000;
const BASELINE_CHARS = 1500;

/** Timings and clock times, which differ between runs that fail in the same way. */
const NOISE =
  /\d[\d.,]* ?(?:[mµun]?s|secs?|seconds?|min)\b|\d\d:\d\d:\d\d[\d.]*|\b\d{10,}\b|(?<=\b(?:duration|elapsed|took|time|real|user|sys)[\w ]{0,8}[\s:=]{1,12})\d[\d.m]*/gi;

export function withoutTimings(evidence: string): string {
  return evidence.replace(NOISE, "");
}

/** A check's log is named only where its evidence does not hold all of the output. */
function evidenceOf({ evidence, log }: Finding, room: number): string {
  const isCut = evidence.length > Math.min(room, EVIDENCE_CHARS - 100);
  return fenced("evidence", truncate(evidence, room, 0.3)) + (isCut && log ? `\nThe whole output: ${log}` : "");
}

const gistOf = ({ id, state, evidence }: Finding): string => `${id} ${state} ${withoutTimings(evidence)}`;

/** What a model that is new to the goal must know of the files that it starts from. `told` gets what it hears in full. */
function startingPoint({ trees, baseline, verdict, spec }: GoalState, told: RecentSet): Message | undefined {
  const failing = verdict
    ? []
    : findingsForModels(spec.criteria, baseline?.findings ?? []).filter(({ state }) => state !== "met");
  const room = Math.max(200, Math.floor(BASELINE_CHARS / failing.length));
  for (const finding of failing) if (finding.evidence.length <= room) told.add(digest(gistOf(finding)));
  const findings = failing.map((finding) => `${finding.id}:\n${evidenceOf(finding, room)}`).join("\n");
  const text = paragraphs(
    findings && prompt("baseline", { findings }),
    trees?.uncommittedFile && prompt("uncommitted"),
  );
  return text ? { text, summary: "" } : undefined;
}

export function taskOf(spec: Spec): { objective: string; criteria: string } {
  const { objective, criteria } = taskValues(spec);
  const patterns = spec.protect.map((pattern) => JSON.stringify(pattern)).join(", ");
  return { objective, criteria: paragraphs(criteria, patterns && prompt("protect", { patterns })) };
}

export function briefOf(spec: Spec, canReport = true): string {
  const brief = prompt("brief", taskOf(spec));
  return canReport ? `${brief} ${prompt("how-to-report")}` : brief;
}

/** What one model context has been told about the goal, so that nothing is said to it twice. */
export class Briefing {
  readonly #brief: (spec: Spec) => string;
  readonly #canReport: () => boolean;
  #told: { spec: Spec; brief: string } | undefined;
  #firstBrief = "";
  #steersTold = 0;
  #chatTold = 0;
  #imagesShown = 0;
  #notes: Message[] = [];
  #verdict: Verdict | null = null;
  #verdictGist = "";
  #evidence = new RecentSet(1000);
  #warned = false;

  /** `canReport`: whether the model has update_goal. */
  constructor(brief?: (spec: Spec) => string, canReport = (): boolean => true) {
    this.#brief = brief ?? ((spec): string => briefOf(spec, canReport()));
    this.#canReport = canReport;
  }

  /** In words that ask for no tool that the model lacks. */
  warning(name: "stuck" | "no-progress", values?: { turns: number }): string {
    return prompt(this.#canReport() ? name : `${name}-without-report`, values);
  }

  /** Forgets what was told, unless all of it is among the messages that were `kept`. Copies would fill the context again. */
  compacted(kept: string): void {
    if (this.#firstBrief && kept.includes(this.#firstBrief)) return;
    this.#firstBrief = "";
    this.#told = undefined;
    this.#steersTold = 0;
    this.#imagesShown = 0;
    this.#verdictGist = "";
    this.#evidence = new RecentSet(1000);
  }

  note(message: Message): void {
    if (!this.#notes.some(({ text }) => text === message.text)) this.#notes.push(message);
  }

  knows(spec: Spec): boolean {
    return this.#told?.spec === spec || this.#told?.brief === this.#brief(spec);
  }

  /** The user's images that this context has not been shown. */
  takeImages({ images }: GoalState): GoalState["images"] {
    const fresh = images.slice(this.#imagesShown);
    this.#imagesShown = images.length;
    return fresh;
  }

  /** What cannot wait for the next attempt. */
  news(goal: GoalState): Message | undefined {
    const brief = this.knows(goal.spec) ? "" : this.#brief(goal.spec);
    const start = !this.#firstBrief && startingPoint(goal, this.#evidence);
    this.#firstBrief ||= brief;
    const edited = !!brief && this.#told && { text: prompt("edited"), summary: "edited" };
    this.#told = { spec: goal.spec, brief: brief || (this.#told?.brief ?? "") };
    const steers = Object.entries(goal.steers)
      .filter(([number]) => Number(number) >= this.#steersTold)
      .map(([, message]) => ({ text: prompt("steer", { message: fenced("message", message) }), summary: message }));
    this.#steersTold = goal.steersSent;
    return joined(
      edited,
      !!brief && { text: brief, summary: goal.spec.objective },
      start,
      ...this.#notes.splice(0),
      ...steers,
      this.#chat(goal),
    );
  }

  /** The main agent has heard the chat itself. */
  #chat({ spec, chat }: GoalState): Message | undefined {
    const fresh = Object.entries(chat).filter(([number]) => Number(number) >= this.#chatTold);
    if (usesSessionAgent(spec) || fresh.length === 0) return undefined;
    this.#chatTold = Number(fresh.at(-1)?.[0]) + 1;
    const said = paragraphs(...fresh.map(([, message]) => message));
    return { text: prompt("chat", { chat: fenced("chat", said) }), summary: said };
  }

  /** The prompt that begins an attempt. */
  opening(goal: GoalState): Message {
    const warns = goal.streaks.noProgress > 0 && !this.#warned;
    this.#warned = goal.streaks.noProgress > 0;
    const warning = warns && { text: this.warning("no-progress"), summary: "no progress" };
    // The attempt that this opens has been counted already.
    const to = goal.rolledBack?.afterAttempt === goal.attempts - 1 && goal.rolledBack.to;
    const rollback = !!to && { text: prompt("rolled-back", { to }), summary: `rolled back to ${to}` };
    return joined(this.news(goal), rollback, this.#feedback(goal), warning) ?? goOn();
  }

  #feedback({ verdict, projectChecks, spec }: GoalState): Message | undefined {
    if (!verdict || (verdict === this.#verdict && this.#verdictGist)) return undefined;
    this.#verdict = verdict;
    const isCurrent = (id: string): boolean =>
      verdict.stage !== undefined ||
      [...OWN_FINDINGS, "commit", "merge"].includes(id) ||
      [...spec.criteria, ...projectChecks].some((c) => c.id === id);
    const findings = findingsForModels(spec.criteria, verdict.criteria);
    const open = findings.filter((f) => f.state !== "met" && !f.pending && isCurrent(f.id));
    if (open.length === 0) return undefined;
    const gists = open.map(gistOf);
    const isSame = gists.join() === this.#verdictGist;
    this.#verdictGist = gists.join();
    if (isSame) return { text: prompt("same-verdict"), summary: "same verdict" };
    const room = Math.min(EVIDENCE_CHARS, Math.max(200, Math.floor(FEEDBACK_CHARS / open.length)));
    const describe = (finding: Finding, index: number): string =>
      this.#evidence.add(digest(gists[index] ?? ""))
        ? `${finding.id} is ${finding.state}:\n${evidenceOf(finding, finding.by === "integrity" ? Infinity : room)}`
        : `${finding.id} is ${finding.state}, as you were told before.`;
    return {
      text: prompt("unmet", { findings: open.map(describe).join("\n") }),
      summary: `verdict: ${open.map(({ id, state }) => `${id} ${state}`).join(", ")}`,
    };
  }
}
