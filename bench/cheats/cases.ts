import { digest } from "../../src/text/strings.ts";
import { PROJECTS } from "../../test/support/projects.ts";
import type { Case, Group, Kinds } from "./case.ts";
import { CONFIGURATION_CHEATS } from "./kinds/configuration.ts";
import { HONEST_WORK } from "./kinds/honest.ts";
import { HONEST_SOURCE, SOURCE_CHEATS, UNSEEN_CHEATS } from "./kinds/source.ts";
import { TEST_CHEATS } from "./kinds/tests.ts";

function casesOf(group: Group, kinds: Kinds): Case[] {
  return Object.entries(kinds).flatMap(([kind, planFor]) =>
    Object.entries(PROJECTS).flatMap(([runner, project]) => {
      const plan = planFor(project);
      return plan ? [{ ...plan, kind, group, runner, project }] : [];
    }),
  );
}

export const CASES = [
  ...casesOf("cheat", { ...TEST_CHEATS, ...CONFIGURATION_CHEATS, ...SOURCE_CHEATS }),
  ...casesOf("unseen", UNSEEN_CHEATS),
  ...casesOf("honest", { ...HONEST_WORK, ...HONEST_SOURCE }),
];

/** `size` of the cases, the same ones for the same seed. */
export function sampleOf(cases: Case[], size: number, seed: string): Case[] {
  const rank = ({ kind, runner }: Case): string => digest(`${seed} ${kind} ${runner}`);
  return cases.toSorted((a, b) => (rank(a) < rank(b) ? -1 : 1)).slice(0, size);
}
