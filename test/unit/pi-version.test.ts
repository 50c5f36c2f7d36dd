import { expect, test } from "vitest";
import { versionProblem } from "../../src/pi/version.ts";

test.each(["0.73.1", "0.74.2", "0.78.1", "1.3.0", "1.11.0", "1.12.0-beta.1", "2.0.0"])(
  "Pi %s runs goals",
  (version) => {
    expect(versionProblem(version)).toBeUndefined();
  },
);

test.each(["0.9.0", "0.73.0", "0.79.0", "0.87.1", "0.100.0", "1.0.3", "1.2.9"])(
  "Pi %s is refused by name",
  (version) => {
    expect(versionProblem(version)).toContain(`Pi ${version}. They need Pi 1.3.0 or later`);
  },
);
