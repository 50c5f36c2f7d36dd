// What usage costs where nobody says.

/** Dollars for a million tokens of each kind. */
export interface Prices {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

/** For a model that has no prices, so that a limit on cost still holds. */
export const NOMINAL_PRICES: Prices = { input: 1, output: 5, cacheRead: 0.1, cacheWrite: 1 };

export function costOf(tokens: Partial<Record<keyof Prices, number>>, prices = NOMINAL_PRICES): number {
  const kinds = ["input", "output", "cacheRead", "cacheWrite"] as const;
  return kinds.reduce((sum, kind) => sum + (tokens[kind] ?? 0) * prices[kind], 0) / 1_000_000;
}
