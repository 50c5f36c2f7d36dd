import { numberBefore, type Reader } from "./reader.ts";

const PYTEST_SUMMARY = /^(?:=+ )?((?:no tests|\d+(?:\/\d+)? [a-z]+)[\w ,()]*) in \d+\.\d\ds(?: \(.*\))?(?: =+)?$/;
const PYTEST_OUTCOME =
  /^(no tests|\S+ (passed|failed|skipped|deselected|xfailed|xpassed|errors?|warnings?|tests? coll))/;

export const pytest: Reader = (report) => {
  // The summary's errors include files that cannot load, and tests that passed before their clean-up failed.
  let setupErrors = 0;
  // Its failures include each failed subtest, beside the test that holds it.
  let failedSubtests = 0;
  return {
    line(text) {
      if (/^_+ ERROR at setup of /.test(text)) setupErrors++;
      if (/^SUBFAILED[[(]/.test(text)) failedSubtests++;
      const summary = PYTEST_SUMMARY.exec(text)?.[1];
      if (!summary || !PYTEST_OUTCOME.test(summary)) return;
      report({
        passed: numberBefore(summary, "passed"),
        failed: Math.max(0, numberBefore(summary, "failed") - failedSubtests) + setupErrors,
        skipped: numberBefore(summary, "skipped", "deselected", "xfailed", "xpassed"),
      });
      setupErrors = 0;
      failedSubtests = 0;
    },
  };
};

const UNITTEST_FAILURE = /^(?:FAIL|ERROR): (\S+(?: \([^)]*\))?)/;
const UNITTEST_HOOK = /^(setUp|tearDown)(Class|Module) /;

export const unittest: Reader = (report) => {
  // A test is listed once for each subtest that fails, so failures are counted by name.
  const failures = new Set<string>();
  return {
    line(text, previous) {
      const failure = /^={70}$/.test(previous) && UNITTEST_FAILURE.exec(text)?.[1];
      if (failure && !UNITTEST_HOOK.test(failure)) failures.add(failure);
      const ran = /^Ran (\d+) tests? in [\d.]+s$/.exec(previous)?.[1];
      if (!ran || !/^(OK|FAILED|NO TESTS RAN)( \(.*\))?$/.test(text)) return;
      const numberOf = (label: string): number => Number(new RegExp(`${label}=(\\d+)`).exec(text)?.[1] ?? 0);
      const skipped = numberOf("skipped") + numberOf("expected failures") + numberOf("unexpected successes");
      report({
        passed: Math.max(0, Number(ran) - failures.size - skipped),
        failed: [...failures].filter((name) => !name.includes("unittest.loader._FailedTest")).length,
        skipped,
      });
      failures.clear();
    },
  };
};
