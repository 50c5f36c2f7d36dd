import { loadInTurn } from "../../async/lazy.ts";
import type { Integrity } from "../../controller/ports/integrity.ts";
import type { SnapshotPlace } from "../../controller/ports/snapshots.ts";
import { GoalError, messageOf } from "../../protocol/errors.ts";
import { findPatches } from "./dependencies/index.ts";
import { copyOfFolder } from "./folder.ts";
import { isTestOrConfig } from "./kinds.ts";
import { loadDependencies, loadFolder, loadSurvey, takeSurvey, withEditsSince } from "./survey.ts";
import { findUntracked } from "./untracked.ts";
import { versionsOf } from "./versions.ts";

/** A refusal by the operating system, such as a full disk, is no bug of ours. */
async function onDisk<T>({ cwd }: SnapshotPlace, action: () => Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    throw new GoalError("unavailable", `The baseline's record of ${cwd} could not be used: ${messageOf(error)}`);
  }
}

export const integrity: Integrity = {
  isTestOrConfig,

  survey: (place) => onDisk(place, () => takeSurvey(place)),

  withEditsSince: (place, survey, time) => onDisk(place, () => withEditsSince(place, survey, time)),

  hasFolderRecord: (place, survey) => onDisk(place, async () => loadSurvey(place, survey).folder !== undefined),

  copyOfFolder: (place) => onDisk(place, () => copyOfFolder(place)),

  canaries: (place, work) =>
    onDisk(place, async () => {
      const versions = await versionsOf(place, work, loadFolder(place, work.survey));
      const { canariesFor } = await loadInTurn(() => import("./canaries/index.ts"));
      return versions && canariesFor(place, versions);
    }),

  withOriginalTests: (place, request) =>
    onDisk(place, async () => {
      const versions = await versionsOf(place, request, loadFolder(place, request.survey));
      const { withOriginalTests } = await loadInTurn(() => import("./original-tests.ts"));
      return versions && withOriginalTests(place, loadSurvey(place, request.survey).ignored, versions, request);
    }),

  patchedDependencies: (place, survey) =>
    onDisk(place, async () =>
      findPatches(place, (await findUntracked(place)).dependencyFolders, loadDependencies(place, survey)),
    ),
};
