import type { Integrity, Survey } from "../../controller/ports/integrity.ts";
import type { SnapshotPlace } from "../../controller/ports/snapshots.ts";
import { GoalError, messageOf } from "../../protocol/errors.ts";
import { type Dependencies, findPatches, recordDependencies } from "./dependencies/index.ts";
import { type IgnoredFiles, keepIgnored } from "./ignored.ts";
import { isTestOrConfig } from "./kinds.ts";
import { withOriginalTests } from "./original-tests.ts";
import { isStored, load, nameOf, store } from "./store.ts";
import { findUntracked } from "./untracked.ts";

interface StoredSurvey {
  ignored: IgnoredFiles;
  /** The name of the stored dependencies, which are big, and often the same for several surveys. */
  dependencies: string;
}

/** A refusal by the operating system, such as a full disk, is no bug of ours. */
async function onDisk<T>({ cwd }: SnapshotPlace, action: () => Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    throw new GoalError("unavailable", `The baseline's record of ${cwd} could not be used: ${messageOf(error)}`);
  }
}

function loadSurvey(place: SnapshotPlace, survey: Survey): StoredSurvey {
  return JSON.parse(load(place, survey));
}

function loadDependencies(place: SnapshotPlace, survey: Survey): Dependencies {
  return JSON.parse(load(place, loadSurvey(place, survey).dependencies));
}

async function survey(place: SnapshotPlace): Promise<Survey> {
  const { files, dependencyFolders } = await findUntracked(place);
  const latest = `latest-${nameOf(place.cwd)}`;
  const known = isStored(place, latest) ? loadDependencies(place, latest) : {};
  const dependencies = store(place, JSON.stringify(await recordDependencies(place, dependencyFolders, known)));
  const text = JSON.stringify({ ignored: await keepIgnored(place, files), dependencies } satisfies StoredSurvey);
  store(place, text, latest);
  return store(place, text);
}

export const integrity: Integrity = {
  isTestOrConfig,

  survey: (place) => onDisk(place, () => survey(place)),

  withOriginalTests: (place, request) =>
    onDisk(place, () => withOriginalTests(place, loadSurvey(place, request.survey).ignored, request)),

  patchedDependencies: (place, survey) =>
    onDisk(place, async () =>
      findPatches(place, (await findUntracked(place)).dependencyFolders, loadDependencies(place, survey)),
    ),
};
