import { loadInTurn } from "../../async/lazy.ts";
import type { Integrity } from "../../controller/ports/integrity.ts";
import type { SnapshotPlace } from "../../controller/ports/snapshots.ts";
import { reportingDiskFaults } from "../disk-faults.ts";
import { findPatches } from "./dependencies/index.ts";
import { copyOfFolder } from "./folder.ts";
import { isTestOrConfig } from "./kinds.ts";
import { loadDependencies, loadFolder, loadSurvey, takeSurvey, withEditsSince } from "./survey.ts";
import { findUntracked } from "./untracked.ts";
import { versionsOf } from "./versions.ts";

function onDisk<T>({ cwd }: SnapshotPlace, action: () => Promise<T>): Promise<T> {
  return reportingDiskFaults(`The baseline's record of ${cwd} could not be used`, action);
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
