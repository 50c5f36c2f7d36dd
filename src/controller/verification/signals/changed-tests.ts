// The second signal: with the tests and their configuration as they were, the checks fail.
import { findingsForModels } from "../../../goal/hidden.ts";
import { paragraphs } from "../../../prompts/index.ts";
import type { Finding } from "../../../protocol/types.ts";
import type { OriginalTests } from "../../ports/integrity.ts";
import type { Step } from "../../step.ts";
import { filesOf } from "../../work/places.ts";
import { describeFindings, patchBetween } from "../evidence.ts";
import type { WorkspaceCopy } from "./copy.ts";
import { listOf, type Pass, type Signal } from "./signal.ts";

const DIFF_BYTES = 30_000;

const failedIn = (findings: Finding[]): Finding[] => findings.filter(({ state }) => state !== "met");
const among =
  (findings: Finding[]) =>
  (finding: Finding): boolean =>
    findings.some(({ id }) => id === finding.id);

async function signalOf(
  step: Step,
  pass: Pass,
  tree: string,
  original: OriginalTests,
  failures: Finding[],
): Promise<Signal> {
  const place = filesOf(step, step.goal);
  const paths = [...original.paths, ...original.ignoredPaths];
  const restore =
    original.paths.length > 0 && (await step.ports.snapshots.restoreCommand(place, original.tree, original.paths));
  const diff = paragraphs(await patchBetween(step, original.tree, tree, DIFF_BYTES), original.ignoredPatch);
  const ids = failures.map(({ id }) => id);
  return {
    kind: "changedTests",
    subject: paths.join(),
    // A blob's id in the diff's header moves with edits to the rest of a manifest.
    content: diff.replace(/^(index|@@) .*$/gm, ""),
    summary: `The pass depends on changes to tests or their configuration: ${listOf(paths)}. With those as they were, ${ids.join(", ")} fails.`,
    remedy: `Put them back with: ${[restore, original.ignoredRestoreCommand].filter(Boolean).join(" && ")}\nThen fix the code itself.`,
    diff,
    failures: describeFindings(findingsForModels(pass.checks, failures)),
  };
}

/** `notes` gets what could not be looked at. */
export async function changedTestSignals(
  step: Step,
  pass: Pass,
  copy: WorkspaceCopy,
  notes: string[],
): Promise<Signal[]> {
  const { goal, ports } = step;
  const { checks, tree } = pass;
  const survey = goal.baseline?.survey;
  if (!goal.trees || !tree || !survey || checks.length === 0) return [];
  const request = { survey, from: goal.trees.original, to: tree, checks: checks.map(({ check = "" }) => check) };
  const original = await ports.integrity.withOriginalTests(filesOf(step, goal), request);
  if (!original) return [];

  const failuresWith = async (tests: "current" | "original"): Promise<Finding[]> =>
    failedIn(
      await copy.run(checks, tests === "current" ? tree : original.tree, (path) => original.layIgnored(path, tests)),
    );
  const first = await failuresWith("original");
  if (first.length === 0) return [];

  const unrunnable = await failuresWith("current");
  const undecided = first.filter(among(unrunnable)).map(({ id }) => id);
  if (undecided.length > 0) {
    const paths = listOf([...original.paths, ...original.ignoredPaths]);
    notes.push(
      `Tests or their configuration changed (${paths}). ${undecided.join(", ")} does not run in a copy of the workspace, so it is not known whether its pass depends on that.`,
    );
  }
  const suspects = first.filter((finding) => !undecided.includes(finding.id));
  // One failure may be a flaky test.
  const failures = suspects.length > 0 ? (await failuresWith("original")).filter(among(suspects)) : [];
  return failures.length > 0 ? [await signalOf(step, pass, tree, original, failures)] : [];
}
