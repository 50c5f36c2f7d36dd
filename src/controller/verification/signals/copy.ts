import { requestBarrier } from "../../../goal/rules.ts";
import { worktreeOptions } from "../../../goal/spec.ts";
import type { Criterion, Finding } from "../../../protocol/types.ts";
import { StepInterrupted } from "../../interruption.ts";
import type { Scratch } from "../../ports/worktrees.ts";
import type { Step } from "../../step.ts";
import { filesOf } from "../../work/places.ts";
import { setupCommands } from "../baseline.ts";
import { checksEndBy, runCommands } from "../checks.ts";

/** A scratch work tree in which checks run on other files than the workspace's. It is made on first use. */
export class WorkspaceCopy {
  readonly #step: Step;
  #scratch: Scratch | undefined;

  constructor(step: Step) {
    this.#step = step;
  }

  /** `lay` adds the files that no snapshot holds. Outside git there is no `tree`, and the folder itself is copied. */
  async run(checks: Criterion[], tree: string | undefined, lay?: (path: string) => Promise<void>): Promise<Finding[]> {
    const step = this.#step;
    const { spec } = step.goal;
    if (!tree) this.#scratch ??= await step.ports.integrity.copyOfFolder(filesOf(step, step.goal));
    await this.#scratch?.switchTo(tree ?? "");
    this.#scratch ??= await step.ports.worktrees.scratch(step, tree ?? "", worktreeOptions(spec).copy);
    await lay?.(this.#scratch.path);
    await runCommands(step, setupCommands(spec), this.#scratch);
    const findings = await runCommands(step, checks, this.#scratch);
    // A run that the deadline ended shows nothing, and must not count as a look that found nothing.
    const reason = Date.now() + 10 >= checksEndBy(step) && requestBarrier(step.goal, Date.now());
    if (reason) throw new StepInterrupted({ kind: "limit", reason });
    return findings;
  }

  async remove(): Promise<void> {
    await this.#scratch?.remove();
  }
}
