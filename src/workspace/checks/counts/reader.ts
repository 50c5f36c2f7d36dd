import type { TestCounts } from "../../../protocol/types.ts";

/**
 * Follows the output of one kind of test runner, and reports each result that it finds.
 *
 * Only tests are counted. Some runners also list a file that cannot load, or a hook that throws, as a failure.
 * Nothing passes in its place once it is mended, so counting it would make an honest fix look like a lost test.
 */
export type Reader = (report: (counts: Partial<TestCounts>) => void) => {
  /** Gets each line that is not blank, without colour, and the one before it. */
  line(text: string, previous: string): void;
  end?(): void;
};

/** The sum of the numbers that stand before these labels, as in "1 failed, 2 passed". */
export function numberBefore(summary: string, ...labels: string[]): number {
  const numbers = labels.map((label) => Number(new RegExp(`(\\d+) ${label}\\b`).exec(summary)?.[1] ?? 0));
  return numbers.reduce((sum, number) => sum + number, 0);
}
