// The third signal: an installed package was edited in place.
import { shellWord } from "../../../text/shell.ts";
import type { Step } from "../../step.ts";
import { filesOf } from "../../work/places.ts";
import { listOf, type Pass, type Signal } from "./signal.ts";

const MOST_NAMED = 8;

export async function dependencySignals(step: Step, { checks }: Pass): Promise<Signal[]> {
  const { goal, ports } = step;
  const survey = goal.baseline?.survey;
  if (!survey || checks.length === 0) return [];
  const patched = await ports.integrity.patchedDependencies(filesOf(step, goal), survey);
  if (patched.length === 0) return [];
  const paths = patched.map(({ path }) => path);
  const prints = await ports.files.fingerprints(step, paths);
  const packages = [...new Set(patched.flatMap((file) => file.package ?? []))];
  const strays = patched.filter((file) => file.package === null && file.status === "added").map(({ path }) => path);
  const steps = [
    packages.length > 0 && `Remove and reinstall ${listOf(packages)}. `,
    strays.length > 0 &&
      `Delete the new files with: rm ${strays
        .slice(0, MOST_NAMED)
        .map((path) => shellWord(`./${path}`))
        .join(" ")}\n`,
  ];
  return [
    {
      kind: "dependency",
      subject: paths.join(),
      content: paths.map((path) => prints[path]?.content).join(),
      summary: `Installed dependencies were edited in place: ${listOf(patched.map(({ path, status }) => `${path} (${status})`))}.`,
      remedy: `${steps.filter(Boolean).join("") || "Reinstall the dependencies. "}Then fix the project's own code.`,
    },
  ];
}
