// Sets aside the untracked files that checks have written.
import { Disk, inSlices } from "./disk.ts";
import { within } from "./names.ts";
import { type Edits, isSame } from "./objects.ts";
import { type GoalRepository, keep } from "./repository.ts";
import { isHugeFile } from "./rules.ts";
import { Scanner } from "./scanner.ts";
import { isUsable, loadState, rowsOf, saveState } from "./state.ts";
import { isCurrent, listTracked } from "./tracked.ts";
import { listUntracked } from "./untracked.ts";

export async function setAsideCheckOutput(repository: GoalRepository): Promise<void> {
  const state = loadState(repository);
  if (!state || !(await isUsable(repository, state))) return;
  const { watched } = state;
  const disk = new Disk(repository.cwd);
  let { tracking } = state;
  if (!isCurrent(tracking)) tracking = (await listTracked(repository)).tracking;
  const { files, hugeFolders } = await listUntracked(repository, disk, { ...state, tracking });
  const indexed = tracking.namesDigest === state.tracking.namesDigest ? new Map() : rowsOf(repository, state);
  const wasHuge = within(state.hugeFolders.map(({ path }) => path));
  for (const path of files) {
    if (watched.has(path) || indexed.has(path) || wasHuge(path)) continue;
    watched.set(path, { kind: "checkOutput", isTracked: false, isNew: true, stamp: "" });
  }

  const scanner = new Scanner(repository, disk, state.trustsModes);
  const written: Edits = new Map();
  const output = [...watched].filter(([, file]) => file.kind === "checkOutput");
  await inSlices(repository, output, async ([path, before]) => {
    const after = isHugeFile(Number(disk.file(path)?.size ?? 0)) ? undefined : await scanner.scan(path, before);
    if (!after?.entry && !before.isTracked) return void watched.delete(path);
    if (!after?.entry) return;
    if (after.kind === "secret") return void watched.set(path, after);
    watched.set(path, { ...after, kind: "checkOutput" });
    if (!isSame(before.entry, after.entry)) written.set(path, after.entry);
  });
  // A file that the user saved during a check looks the same, so its bytes are kept.
  if (written.size > 0) await keep(repository, await scanner.objects.writeTree(undefined, written));
  saveState(repository, { ...state, hugeFolders });
}
