import { numberBefore, type Reader } from "./reader.ts";

export const vitest: Reader = (report) => ({
  line(text, previous) {
    if (!/^ *Tests {2}(\d.*\(\d+\)|no tests)$/.test(text) || !/^ *Test Files {2}/.test(previous)) return;
    report({
      passed: numberBefore(text, "passed"),
      failed: numberBefore(text, "failed"),
      skipped: numberBefore(text, "skipped", "todo", "expected fail"),
    });
  },
});

export const jest: Reader = (report) => ({
  line(text, previous) {
    if (!/^Tests: .*\d total$/.test(text) || !previous.startsWith("Test Suites: ")) return;
    report({
      passed: numberBefore(text, "passed"),
      failed: numberBefore(text, "failed"),
      skipped: numberBefore(text, "skipped", "todo"),
    });
  },
});

const MOCHA_PASSING = /^ {2}\d+ passing \(\d+(ms|s|m|h)\)$/;
const MOCHA_PENDING = /^ {2}\d+ pending$/;
const MOCHA_FAILING = /^ {2}\d+ failing$/;
const MOCHA_NO_TEST = /^ +(\d+\) )?("(before|after) (all|each)" hook.*|Uncaught error outside test suite):$/;

export const mocha: Reader = (report) => {
  let isInSummary = false;
  let failures = 0;
  return {
    line(text) {
      if (MOCHA_PASSING.test(text)) {
        isInSummary = true;
        failures = 0;
        report({ passed: numberBefore(text, "passing") });
      } else if (isInSummary && MOCHA_PENDING.test(text)) {
        report({ skipped: numberBefore(text, "pending") });
      } else if (isInSummary && MOCHA_FAILING.test(text)) {
        failures = numberBefore(text, "failing");
        report({ failed: failures });
      } else {
        isInSummary = false;
        // The list of failures follows the summary.
        if (failures > 0 && MOCHA_NO_TEST.test(text)) {
          failures--;
          report({ failed: -1 });
        }
      }
    },
  };
};
