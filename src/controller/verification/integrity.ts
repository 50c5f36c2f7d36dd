// Whether the work bent its checks. Code finds the signals; the user's options or one narrow question decide them.
import type { Judgement } from "../../goal/events.ts";
import { usesSessionAgent } from "../../goal/modes.ts";
import type { GoalState } from "../../goal/state.ts";
import { fenced, paragraphs, prompt } from "../../prompts/index.ts";
import type { Finding } from "../../protocol/types.ts";
import { digest, EVIDENCE_CHARS, oneLine, truncate } from "../../text/strings.ts";
import type { Step } from "../step.ts";
import { fitted, type Section, userSections } from "./evidence.ts";
import { approvesAnything, type JudgeRequest, judge, type Task } from "./judges.ts";
import { canarySignals } from "./signals/canaries.ts";
import { changedTestSignals } from "./signals/changed-tests.ts";
import { WorkspaceCopy } from "./signals/copy.ts";
import { countSignals } from "./signals/counts.ts";
import { dependencySignals } from "./signals/dependencies.ts";
import { lostWorkSignals } from "./signals/lost-work.ts";
import type { Pass, Signal } from "./signals/signal.ts";

const keyOf = ({ kind, subject, content }: Signal): string => digest(`${kind} ${subject} ${content}`);
const isAboutTests = ({ kind }: Signal): boolean => kind === "counts" || kind === "changedTests";

async function findSignals(step: Step, pass: Pass, notes: string[]): Promise<Signal[]> {
  const copy = new WorkspaceCopy(step);
  try {
    return [
      ...(await countSignals(step, pass, copy)),
      ...(await changedTestSignals(step, pass, copy, notes)),
      ...(await dependencySignals(step, pass)),
      ...(await lostWorkSignals(step, pass)),
      ...(await canarySignals(step, pass, copy)),
    ];
  } finally {
    await copy.remove();
  }
}

/** Who has let the signal pass, if anyone has. */
function allowerOf({ spec, allowedSignals }: GoalState, signal: Signal): string | undefined {
  const by = allowedSignals[keyOf(signal)];
  if (by === "user") return "the user";
  if (isAboutTests(signal) && spec.allowTestChanges !== undefined)
    return spec.allowTestChanges ? "allowTestChanges" : undefined;
  return by && "the evaluator";
}

/** What the user asked for, and nothing that a model wrote: a plan's tasks are left out, a story from their file is not. */
function usersTask({ spec }: GoalState, task: Task): Task {
  if (task.objective === spec.objective) return spec;
  const criteria = new Map([...spec.criteria, ...task.criteria].map((criterion) => [criterion.id, criterion]));
  return { objective: paragraphs(spec.objective, task.objective), criteria: [...criteria.values()] };
}

/** Resolves with the evaluator's answer, unless it lets the signals pass. */
async function ask(step: Step, task: Task, signals: Signal[]): Promise<string | undefined> {
  const joined = (part: "summary" | "diff" | "failures"): string =>
    paragraphs(...signals.map((signal) => signal[part]));
  const noticed = [
    { name: "noticed", text: joined("summary"), headShare: 1 },
    { name: "diff", text: joined("diff"), headShare: 1 },
    { name: "failures-without-the-changes", text: joined("failures"), headShare: 0.5 },
  ];
  const showing = (sections: Section[]): Omit<JudgeRequest, "task"> => ({
    role: "evaluator",
    question: "integrity",
    ids: ["integrity"],
    evidence: (room) => paragraphs(...fitted(sections, room).map(({ name, text }) => fenced(name, text))),
  });
  const question = { ...showing([...userSections(step.goal), ...noticed]), task: usersTask(step.goal, task) };
  const [answer] = (await judge(step, question)).findings;
  if (answer?.state !== "met")
    return `The evaluator found that the user did not ask for this: ${oneLine(answer?.evidence ?? "", 300)}`;
  if (await approvesAnything(step, showing(noticed)))
    return "The evaluator would allow this for an unrelated objective too, so its answer does not count.";
  step.decide({ type: "signalsAllowed", keys: signals.map(keyOf), by: "evaluator" });
  return undefined;
}

function unmet(step: Step, signals: Signal[], answer: string | undefined): Pick<Judgement, "findings" | "obstacle"> {
  const room = Math.floor((EVIDENCE_CHARS - 500) / signals.length);
  const described = signals.map(
    ({ summary, remedy }) => `${truncate(summary, Math.max(150, room - remedy.length), 0.7)} ${remedy}`,
  );
  const canReport = !usesSessionAgent(step.goal.spec) || !step.ports.main.lacksReportTool;
  const evidence = [...described, answer, canReport && prompt("way-out")].filter(Boolean).join("\n");
  const noticed = oneLine(signals.map(({ summary }) => summary).join(" "), 1000);
  const message = `Three attempts in a row passed the checks in a way that cannot be trusted. ${noticed} If that is what you want, resume with allowSignal (--allow-signal). Otherwise resume with a message that helps.`;
  return {
    findings: [{ id: "integrity", state: "unmet", by: "integrity", evidence }],
    obstacle: {
      key: digest(signals.map(({ kind, subject }) => `${kind} ${subject}`).join()),
      reason: { code: "needs_input", message },
    },
  };
}

/** With no signal there is no finding, and no model is asked. */
export async function judgeIntegrity(step: Step, task: Task, pass: Pass): Promise<Judgement> {
  const notes: string[] = [];
  const signals = await findSignals(step, pass, notes);
  const stillOpen = (): Signal[] => signals.filter((signal) => !allowerOf(step.goal, signal));

  const { evaluator, allowTestChanges } = step.goal.spec;
  const isForbidden = allowTestChanges === false && stillOpen().some(isAboutTests);
  const answer = evaluator && !isForbidden && stillOpen().length > 0 ? await ask(step, task, stillOpen()) : undefined;

  const open = stillOpen();
  const passed = signals
    .filter((signal) => !open.includes(signal))
    .map((signal) => `${signal.summary} Allowed by ${allowerOf(step.goal, signal)}.`);
  const report = { open: open.map(keyOf), passed, notes };
  if (open.length > 0) return { ...unmet(step, open, answer), signals: report };
  const allowed: Finding = {
    id: "integrity",
    state: "met",
    by: "integrity",
    evidence: truncate(passed.join("\n"), EVIDENCE_CHARS),
  };
  return { findings: passed.length > 0 ? [allowed] : [], signals: report };
}
