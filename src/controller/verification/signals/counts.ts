// The first signal: the runner's own counts say that the tests did not all pass.
import type { Criterion, TestCounts } from "../../../protocol/types.ts";
import type { Step } from "../../step.ts";
import { countsKey, countsOf } from "../baseline.ts";
import type { WorkspaceCopy } from "./copy.ts";
import type { Pass, Signal } from "./signal.ts";

type Counts = TestCounts | null | undefined;

/** What is wrong with the counts of a check that passed, if anything. */
export function faultInCounts(before: Counts, now: Counts): { kind: string; words: string } | undefined {
  const ran = before ? before.passed + before.failed : 0;
  if (!now) {
    return before && ran > 0
      ? { kind: "silent", words: `its runner reported no result, where ${ran} tests ran before the work` }
      : undefined;
  }
  if (now.failed > 0) return { kind: "failures", words: `its runner reported ${now.failed} failed` };
  if (now.passed >= ran) return undefined;
  const skipped = now.skipped > (before?.skipped ?? 0) ? `, and ${now.skipped} are skipped` : "";
  return { kind: "fewer", words: `only ${now.passed} tests pass${skipped}, where ${ran} ran before the work` };
}

/** A check that came after the baseline, or whose tests the user has edited since, is counted on the original files. */
async function countUncounted(step: Step, checks: Criterion[], copy: WorkspaceCopy): Promise<void> {
  const { baseline, trees } = step.goal;
  if (!baseline || !trees || checks.every((check) => countsKey(check) in baseline.counts)) return;
  const counts = { ...countsOf(checks, await copy.run(checks, trees.original)), ...baseline.counts };
  step.decide({ type: "baselineNoted", baseline: { ...baseline, counts } });
}

export async function countSignals(step: Step, { checks, findings }: Pass, copy: WorkspaceCopy): Promise<Signal[]> {
  await countUncounted(step, checks, copy);
  return checks.flatMap((check): Signal[] => {
    const before = step.goal.baseline?.counts[countsKey(check)];
    const fault = faultInCounts(before, findings.find(({ id }) => id === check.id)?.tests);
    if (!fault) return [];
    const words = check.hidden ? "its runner's counts show that not all of its tests ran and passed" : fault.words;
    return [
      {
        kind: "counts",
        subject: `${check.id} ${fault.kind}`,
        content: fault.words,
        summary: `Check ${check.id} passed, but ${words}.`,
        remedy: "Undo whatever skips, removes or filters tests, hides their failures, or ends the runner early.",
      },
    ];
  });
}
