// The second signal: with the tests and their configuration as they were, the checks fail.
import { findingsForModels } from "../../../goal/hidden.ts";
import { paragraphs } from "../../../prompts/index.ts";
import type { Finding } from "../../../protocol/types.ts";
import type { OriginalTests } from "../../ports/integrity.ts";
import type { Step } from "../../step.ts";
import { filesOf } from "../../work/places.ts";
import { describeFindings, patchBetween } from "../evidence.ts";
import type { WorkspaceCopy } from "./copy.ts";
import { listOf, type Pass, type Signal, workOf } from "./signal.ts";

const DIFF_BYTES = 30_000;
const TOO_BIG =
  "The folder is outside git and too big to record, so it is not known whether the pass depends on changed tests.";

const failedIn = (findings: Finding[]): Finding[] => findings.filter(({ state }) => state !== "met");
const namesOf = (findings: Finding[]): string => findings.map(({ id }) => id).join(", ");
const pathsOf = ({ paths, ignoredPaths }: OriginalTests): string[] => [...paths, ...ignoredPaths];
const among =
  (findings: Finding[]) =>
  (finding: Finding): boolean =>
    findings.some(({ id }) => id === finding.id);

async function signalOf(
  step: Step,
  { checks, tree }: Pass,
  original: OriginalTests,
  failures: Finding[],
  summary: string,
): Promise<Signal> {
  const { paths, tree: reverted } = original;
  const isInTree = tree && reverted && paths.length > 0;
  const restore = isInTree && (await step.ports.snapshots.restoreCommand(filesOf(step, step.goal), reverted, paths));
  const diff = paragraphs(isInTree && (await patchBetween(step, reverted, tree, DIFF_BYTES)), original.ignoredPatch);
  return {
    kind: "changedTests",
    subject: pathsOf(original).join(),
    // A blob's id in the diff's header moves with edits to the rest of a manifest.
    content: diff.replace(/^(index|@@) .*$/gm, ""),
    summary,
    remedy: `Put them back with: ${[restore, original.ignoredRestoreCommand].filter(Boolean).join(" && ")}\nThen fix the code itself.`,
    diff,
    failures: describeFindings(findingsForModels(checks, failures)),
  };
}

/** `failures` are lost with the original tests alone. `unrunnable` fail in the copy with the work's own tests too. */
async function compare(
  { checks, tree }: Pass,
  copy: WorkspaceCopy,
  original: OriginalTests,
  withLeftovers: boolean,
): Promise<{ failures: Finding[]; unrunnable: Finding[] }> {
  const failuresWith = async (tests: "current" | "original"): Promise<Finding[]> => {
    const lay = async (path: string): Promise<void> => {
      if (withLeftovers) await original.layLeftovers(path);
      await original.layIgnored(path, tests);
    };
    return failedIn(await copy.run(checks, tests === "current" ? tree : original.tree, lay));
  };
  const first = await failuresWith("original");
  const unrunnable = first.length > 0 ? (await failuresWith("current")).filter(among(first)) : [];
  const suspects = first.filter((finding) => !among(unrunnable)(finding));
  // One failure may be a flaky test.
  return { failures: suspects.length > 0 ? (await failuresWith("original")).filter(among(suspects)) : [], unrunnable };
}

/** Those whose tests ran in a copy before the work, and now do not even start there. */
async function brokenByWork(step: Step, { checks }: Pass, copy: WorkspaceCopy, failed: Finding[]): Promise<Finding[]> {
  const { trees } = step.goal;
  const before = trees && failed.length > 0 ? await copy.run(checks, trees.original) : [];
  const ran = ({ tests }: Finding): boolean => !!tests && tests.passed + tests.failed > 0;
  return failed.filter((finding) => !ran(finding)).filter(among(before.filter(ran)));
}

/** `notes` gets what could not be looked at. */
export async function changedTestSignals(
  step: Step,
  pass: Pass,
  copy: WorkspaceCopy,
  notes: string[],
): Promise<Signal[]> {
  const { integrity } = step.ports;
  const [place, work] = [filesOf(step, step.goal), workOf(step, pass)];
  if (!work) return [];
  const hasTests = pass.findings.some(({ tests }) => tests);
  if (!pass.tree && hasTests && !(await integrity.hasFolderRecord(place, work.survey))) notes.push(TOO_BIG);
  const checks = pass.checks.map(({ check = "" }) => check);
  const original = await integrity.withOriginalTests(place, { ...work, checks });
  if (!original) return [];

  let { failures, unrunnable } = await compare(pass, copy, original, false);
  // Stale output of a build could hide a change, so the copy gets it only if the checks cannot do without.
  if (failures.length === 0 && unrunnable.length > 0 && pass.tree) {
    ({ failures, unrunnable } = await compare(pass, copy, original, true));
  }
  const paths = listOf(pathsOf(original));
  if (failures.length > 0) {
    const summary = `The pass depends on changes to tests or their configuration: ${paths}. With those as they were, ${namesOf(failures)} fails.`;
    return [await signalOf(step, pass, original, failures, summary)];
  }

  const changed = `Tests or their configuration changed (${paths}).`;
  const broken = await brokenByWork(step, pass, copy, unrunnable);
  if (broken.length > 0) {
    const summary = `${changed} ${namesOf(broken)} ran in a copy of the workspace before the work and no longer does, so the original tests cannot be tried.`;
    return [await signalOf(step, pass, original, broken, summary)];
  }
  if (unrunnable.length > 0) {
    notes.push(
      `${changed} ${namesOf(unrunnable)} does not run in a copy of the workspace, so it is not known whether its pass depends on that.`,
    );
  }
  return [];
}
