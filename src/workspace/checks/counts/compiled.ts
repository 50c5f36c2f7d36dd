import { numberBefore, type Reader } from "./reader.ts";

const GO_RESULTS = { pass: "passed", fail: "failed", skip: "skipped" } as const;
const GO_START = /^=== RUN {3}|^\{(?:"Time":"[^"]*",)?"Action":"run",/;
const GO_EVENT = /^\{(?:"Time":"[^"]*",)?"Action":"(pass|fail|skip)","Package":"[^"]*","Test":/;
// A test's own output may stand before its result, on the same line.
const GO_VERBOSE_RESULT = /--- (PASS|FAIL|SKIP): \S+ \([\d.]+s\)$/;

/** Without `-v` or `-json`, Go names only the tests that fail, so there is nothing to count. */
export const goTest: Reader = (report) => {
  let started = 0;
  let finished = 0;
  return {
    line(text) {
      if (GO_START.test(text)) started++;
      const result = (GO_EVENT.exec(text) ?? (started > 0 ? GO_VERBOSE_RESULT.exec(text) : null))?.[1];
      if (!result) return;
      finished++;
      report({ [GO_RESULTS[result.toLowerCase() as keyof typeof GO_RESULTS]]: 1 });
    },
    end() {
      // A test that ends its whole binary has failed, even with exit code 0.
      if (started > finished) report({ failed: started - finished });
    },
  };
};

export const cargoTest: Reader = (report) => {
  let started = 0;
  let finished = 0;
  return {
    line(text) {
      if (/^running \d+ tests?$/.test(text)) started++;
      if (!/^test result: (ok|FAILED)\. \d+ passed; \d+ failed; /.test(text)) return;
      finished++;
      report({
        passed: numberBefore(text, "passed"),
        failed: numberBefore(text, "failed"),
        skipped: numberBefore(text, "ignored", "filtered out"),
      });
    },
    end() {
      // A test that ends its whole binary has failed, even with exit code 0 and other binaries that pass.
      if (finished > 0 && started > finished) report({ failed: started - finished });
    },
  };
};
