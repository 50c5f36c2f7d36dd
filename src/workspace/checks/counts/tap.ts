import type { TestCounts } from "../../../protocol/types.ts";
import type { Reader } from "./reader.ts";

const NODE_SUMMARY = ["tests", "suites", "pass", "fail", "cancelled", "skipped", "todo"];
const POINT = /^(not )?ok(?: \d+\b(?: -)? ?(.*)| - (.*))?$/;
const SPEC_RESULT = /^([✔✖]) (.*) \([\d.]+ms\)$/;
const SCRIPT_PATH = /^(\/.*|\S*)\.[cm]?[jt]sx?$/;

const none = (): TestCounts => ({ passed: 0, failed: 0, skipped: 0 });

/**
 * Reads TAP, and node:test, which prints TAP or its own format and ends both with the same summary.
 * TAP's test points count only beside a plan, since other programs print "ok" too.
 */
export const tapAndNodeTest: Reader = (report) => {
  let points = none();
  let plan: number | undefined;
  // node:test lists a whole file as a test if it reported none, as when it cannot load or exits early.
  let files = none();
  let openSuite = "";
  let summary: number[] = [];

  const pointCount = (): number => points.passed + points.failed + points.skipped;
  const startAnew = (): void => {
    points = none();
    files = none();
    plan = undefined;
  };
  const endStream = (): void => {
    if (plan !== undefined && pointCount() > 0) report(points);
    startAnew();
  };
  const endNodeRun = ([tests = 0, , pass = 0, fail = 0, cancelled = 0, skipped = 0, todo = 0]: number[]): void => {
    if (tests === 0 || tests > files.passed + files.failed) {
      report({
        passed: Math.max(0, pass - files.passed),
        failed: Math.max(0, fail + cancelled - files.failed),
        skipped: skipped + todo,
      });
    }
    startAnew();
  };

  const readSummary = (text: string): void => {
    const [, label, value] = /^[#ℹ] ([a-z]+) (\d+)$/.exec(text) ?? [];
    if (label === "tests") summary = [Number(value)];
    else if (label === NODE_SUMMARY[summary.length]) summary.push(Number(value));
    else if (summary.length > 0) summary = [];
    if (summary.length === NODE_SUMMARY.length) endNodeRun(summary.splice(0));
  };

  const readTap = (text: string, previous: string): void => {
    const point = POINT.exec(text);
    const planned = /^1\.\.(\d+)( +#.*)?$/.exec(text);
    const isComplete = plan !== undefined && pointCount() >= plan;
    if (text.startsWith("TAP version ") || (planned && plan !== undefined)) endStream();
    else if (isComplete && /^(not )?ok 1\b/.test(text)) endStream();
    if (planned) plan = Number(planned[1]);
    if (!point || (plan !== undefined && pointCount() >= plan)) return;
    const name = point[2] ?? point[3] ?? "";
    const result = /(?<!\\)# *(skip|todo)/i.test(name) ? "skipped" : point[1] ? "failed" : "passed";
    points[result]++;
    if (previous === `# Subtest: ${name}` && SCRIPT_PATH.test(name)) files[result]++;
  };

  const readSpec = (text: string, previous: string): void => {
    // An earlier TAP stream has ended if the other format begins.
    if (plan !== undefined && /^[▶✔✖] /.test(text) && pointCount() >= plan) endStream();
    if (text.startsWith("▶ ")) openSuite = text.slice(2);
    const [, mark, name = ""] = SPEC_RESULT.exec(text) ?? [];
    // Each failure is printed again after the summary, under its place.
    if (!mark || name === openSuite || previous.startsWith("test at ")) return;
    if (SCRIPT_PATH.test(name)) files[mark === "✔" ? "passed" : "failed"]++;
  };

  return {
    line(text, previous) {
      readSummary(text);
      readTap(text, previous);
      readSpec(text, previous);
    },
    end: endStream,
  };
};
