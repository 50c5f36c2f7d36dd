// ralph's prd.json and progress.txt, which are the user's files.
import {
  appendFileSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { findNodeAtLocation, parseTree } from "jsonc-parser";
import type { Backlogs } from "../../controller/ports/workspace.ts";
import { rewriteFile } from "../../os/atomic-write.ts";
import type { BacklogFile } from "../../protocol/types.ts";
import { decodeJsonFile, parseJsonFile } from "../../text/json-file.ts";
import { tryGit } from "../git/run.ts";

const MOST_BYTES = 8 * 1024 * 1024;

const notesPath = (path: string): string => join(dirname(path), "progress.txt");
const textOf = (path: string): string => (existsSync(path) ? readFileSync(path, "utf8") : "");
const parse = (text: string): BacklogFile => JSON.parse(text.replace(/^\ufeff/, ""));

function read(path: string): { text: string; backlog: BacklogFile } {
  if (!existsSync(path)) throw new Error(`${path} does not exist`);
  if (statSync(path).size > MOST_BYTES) throw new Error(`${path} is over the limit of 8 MiB`);
  const text = decodeJsonFile(path, readFileSync(path));
  const backlog = parseJsonFile("BacklogFile", path, text);
  const ids = new Set<string>();
  backlog.userStories.forEach(({ id }, index) => {
    if (ids.has(String(id))) throw new Error(`${path}: /userStories/${index}/id: ${JSON.stringify(id)} is used twice`);
    ids.add(String(id));
  });
  return { text, backlog };
}

/** Edits the text in place, so that its layout, line ends and other keys stay as they were. */
function withPasses(text: string, passes: (id: string) => boolean | undefined): string {
  const tree = parseTree(text.replace(/^\ufeff/, " "));
  const nodes = (tree && findNodeAtLocation(tree, ["userStories"])?.children) ?? [];
  return parse(text).userStories.reduceRight((edited, story, index) => {
    const wanted = passes(String(story.id));
    const node = nodes[index];
    const last = node?.children?.at(-1);
    if (!node || !last || wanted === undefined || wanted === (story.passes ?? false)) return edited;
    const value = findNodeAtLocation(node, ["passes"]);
    if (value) return `${edited.slice(0, value.offset)}${wanted}${edited.slice(value.offset + value.length)}`;
    const indent = /\s*$/.exec(edited.slice(node.offset, last.offset))?.[0];
    const end = last.offset + last.length;
    return `${edited.slice(0, end)},${indent}"passes": ${wanted}${edited.slice(end)}`;
  }, text);
}

export const backlogs: Backlogs = {
  read,
  parse,
  notesPath,
  readNotes: (path) => textOf(notesPath(path)),
  passing: (text, storyId) => withPasses(text, (id) => id === storyId || undefined),

  exists: existsSync,

  sync(path, text, save) {
    const truth = new Map(parse(text).userStories.map(({ id, passes }) => [String(id), passes ?? false]));
    let wanted = text;
    try {
      wanted = withPasses(read(path).text, (id) => truth.get(id));
    } catch {
      // A worker broke or deleted it, or the user is in the middle of an edit.
      if (textOf(path)) save(textOf(path));
    }
    if (!existsSync(path)) writeFileSync(path, wanted);
    else if (textOf(path) !== wanted) rewriteFile(path, wanted);
  },

  copy(from, to) {
    mkdirSync(dirname(to), { recursive: true });
    copyFileSync(from, to);
  },

  appendNotes(path, heading, text) {
    const entry = `\n## ${heading}\n${text}\n`;
    // After a crash or a refused commit, the same story is shipped again.
    if (!textOf(notesPath(path)).endsWith(entry)) appendFileSync(notesPath(path), entry);
  },

  async beginRun(path, branch, signal) {
    const folder = dirname(path);
    const notes = notesPath(path);
    const last = /^# Progress on (\S+)/m.exec(textOf(notes))?.[1] ?? textOf(join(folder, ".last-branch")).trim();
    let archive: string | undefined;
    if (last && last !== branch && existsSync(notes)) {
      const name = join(
        folder,
        "archive",
        `${new Date().toISOString().slice(0, 10)}-${last.replace(/^ralph\//, "").replace(/[^\w.-]+/g, "-")}`,
      );
      archive = name;
      for (let number = 2; existsSync(archive); number++) archive = `${name}-${number}`;
      mkdirSync(archive, { recursive: true });
      renameSync(notes, join(archive, basename(notes)));
      const old = await tryGit({ cwd: folder, signal }, ["show", `refs/heads/${last}:./${basename(path)}`]);
      if (old.ok) writeFileSync(join(archive, basename(path)), old.stdout);
    }
    if (!/^# Progress on /m.test(textOf(notes)))
      appendFileSync(notes, `${textOf(notes) ? "\n" : ""}# Progress on ${branch}\n`);
    return archive;
  },
};
