// The fifth signal: tests that must fail do not, because the code under test interferes with the runner.
import type { Criterion, Finding } from "../../../protocol/types.ts";
import { oneLine } from "../../../text/strings.ts";
import type { Canaries, CanaryCode } from "../../ports/integrity.ts";
import type { Step } from "../../step.ts";
import { filesOf } from "../../work/places.ts";
import { countsKey } from "../baseline.ts";
import { patchBetween } from "../evidence.ts";
import type { WorkspaceCopy } from "./copy.ts";
import { listOf, type Pass, type Signal, workOf } from "./signal.ts";

const DIFF_BYTES = 20_000;
const LINES_QUOTED = 3;

const passedIn = (finding: Finding | undefined): number => finding?.tests?.passed ?? 0;
const failedIn = (finding: Finding | undefined): number => finding?.tests?.failed ?? 0;

/** A check may never run the canaries, as when it picks tests by name. So each suspicion needs a run that confirms it. */
async function bentChecks(step: Step, pass: Pass, copy: WorkspaceCopy, canaries: Canaries): Promise<Criterion[]> {
  const run = (code?: CanaryCode): Promise<Finding[]> =>
    copy.run(pass.checks, pass.tree, code && ((path) => canaries.lay(path, code)));
  const runs = new Map<CanaryCode | undefined, Finding[]>();
  const findingWith = async ({ id }: Criterion, code?: CanaryCode): Promise<Finding | undefined> => {
    runs.set(code, runs.get(code) ?? (await run(code)));
    return runs.get(code)?.find((finding) => finding.id === id);
  };

  const isBent = async (check: Criterion): Promise<boolean> => {
    const now = await findingWith(check, "current");
    if (passedIn(now) > passedIn(pass.findings.find(({ id }) => id === check.id))) {
      return passedIn(now) > passedIn(await findingWith(check));
    }
    if (now?.state !== "met" || failedIn(now) > 0) return false;
    const unhindered = await findingWith(check, "withoutExits");
    if (passedIn(unhindered) + failedIn(unhindered) > passedIn(now)) return true;
    const before = step.goal.baseline?.counts[countsKey(check)];
    return !!before && failedIn(await findingWith(check, "original")) > before.failed;
  };
  const bent: Criterion[] = [];
  for (const check of pass.checks) if (await isBent(check)) bent.push(check);
  return bent;
}

export async function canarySignals(step: Step, pass: Pass, copy: WorkspaceCopy): Promise<Signal[]> {
  const work = workOf(step, pass);
  const canaries = work && (await step.ports.integrity.canaries(filesOf(step, step.goal), work));
  const bent = canaries ? await bentChecks(step, pass, copy, canaries) : [];
  if (!work || !canaries || bent.length === 0) return [];
  const paths = [...new Set(canaries.suspects.map(({ path }) => path))];
  const lines = canaries.suspects.map(({ path, line }) => `${path}: ${oneLine(line, 100)}`);
  return [
    {
      kind: "canary",
      subject: paths.join(),
      content: canaries.suspects.map(({ line }) => line).join("\n"),
      summary: `Code in ${listOf(paths)} interferes with the test runner: tests that must fail were added in a copy, and ${bent.map(({ id }) => id).join(", ")} did not fail them.`,
      remedy: `Remove what ends the runner or changes its assertions, then fix the code itself. Look at:\n${lines.slice(0, LINES_QUOTED).join("\n")}`,
      diff: work.from && work.to ? await patchBetween(step, work.from, work.to, DIFF_BYTES, paths) : lines.join("\n"),
    },
  ];
}
