// A restore that a model runs itself. Git's own commands would apply filters, so it is a script in the goal's folder.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { replaceFile } from "../../os/atomic-write.ts";
import { shellWord } from "../../text/shell.ts";
import { digest } from "../../text/strings.ts";
import { encodeName, foldersAbove } from "./names.ts";
import { MODE } from "./objects.ts";
import type { GoalRepository } from "./repository.ts";
import { planRestore } from "./restore.ts";
import { PRIVATE_FOLDER } from "./state.ts";

/** Every path starts with "./". The arguments after a file's own are the folders above it, outermost first. */
const FUNCTIONS = `
remove() {
  file=$1; shift
  for folder do [ -d "$folder" ] && [ ! -L "$folder" ] || return 0; done
  [ -f "$file" ] || [ -L "$file" ] || return 0
  rm -f "$file"
  while file=\${file%/*}; [ "$file" != "$stay" ] && rmdir "$file" 2>/dev/null; do :; done
}
put() {
  mode=$1 id=$2 file=$3; shift 3
  git --no-replace-objects cat-file blob "$id" > "$draft"
  for folder do
    if [ -L "$folder" ]; then rm -f "$folder"; fi
    [ -d "$folder" ] || mkdir "$folder"
  done
  if [ -L "$file" ]; then rm -f "$file"; fi
  if [ -d "$file" ]; then find "$file" -depth -type d -exec rmdir {} +; fi
  case $mode in
    ${MODE.executable}) chmod +x "$draft" ;;
    ${MODE.link}) target=$(cat "$draft"; echo .); rm "$draft"; ln -s -- "\${target%.}" "$draft" ;;
  esac
  mv -f "$draft" "$file"
}
draft=./.goalctl-draft-$$
trap 'rm -f "$draft"' EXIT
`;

function withFolders(path: string): string {
  return [path, ...foldersAbove(path)].map((each) => shellWord(`./${each}`)).join(" ");
}

export async function restoreCommand(repository: GoalRepository, tree: string, paths: string[]): Promise<string> {
  const { removals, files } = await planRestore(repository, tree, paths);
  const script = [
    `# Puts files back as they are in the snapshot ${tree}.`,
    "set -e",
    `cd ${shellWord(repository.cwd)}`,
    `stay=${shellWord(repository.subfolder ? `./${repository.subfolder}` : ".")}`,
    FUNCTIONS,
    ...removals.map((path) => `remove ${withFolders(path)}`),
    ...files.map(([path, { mode, id }]) => `put ${mode} ${id} ${withFolders(path)}`),
    "echo Restored.\n",
  ].join("\n");
  const file = join(repository.store, `restore-${digest(script)}.sh`);
  mkdirSync(repository.store, PRIVATE_FOLDER);
  replaceFile(file, encodeName(script));
  return `sh ${shellWord(file)}`;
}
