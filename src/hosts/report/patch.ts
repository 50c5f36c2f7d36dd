// Reads the unified diff that git prints, with no renames.

export interface PatchLine {
  kind: "added" | "removed" | "context" | "hunk" | "note";
  text: string;
  oldNumber?: number;
  newNumber?: number;
}

const FILE_HEADER = "diff --git ";
const HUNK_HEADER = /^@@ -(\d+)(?:,\d+)? \+(\d+)/;
const FILE_NOTE = /^(old mode|new mode|Binary files) /;
const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r" };

/** Git quotes an unusual path as C does, with octal escapes for the bytes of UTF-8. */
function unquote(quoted: string): string {
  const bytes = Buffer.from(quoted.slice(1, -1))
    .toString("latin1")
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
  return Buffer.from(bytes, "latin1").toString();
}

/** A header names the same path twice. Spaces are not quoted, so only the middle tells where the second starts. */
function pathOf(header: string): string {
  const names = header.slice(FILE_HEADER.length);
  const second = names.slice(Math.ceil(names.length / 2));
  return (second.startsWith('"') ? unquote(second) : second).slice("b/".length);
}

/** The lines of each file, by path. A patch that was cut gives what it has. */
export function parsePatch(patch: string): Map<string, PatchLine[]> {
  const files = new Map<string, PatchLine[]>();
  let lines: PatchLine[] = [];
  let next: { old: number; new: number } | undefined;
  for (const line of patch.split("\n")) {
    const hunk = HUNK_HEADER.exec(line);
    const text = line.slice(1);
    if (line.startsWith(FILE_HEADER)) {
      // A file that became a link comes twice.
      const path = pathOf(line);
      lines = files.get(path) ?? [];
      files.set(path, lines);
      next = undefined;
    } else if (hunk) {
      next = { old: Number(hunk[1]), new: Number(hunk[2]) };
      lines.push({ kind: "hunk", text: line });
    } else if (!next) {
      if (FILE_NOTE.test(line)) lines.push({ kind: "note", text: line });
    } else if (line.startsWith("+")) lines.push({ kind: "added", text, newNumber: next.new++ });
    else if (line.startsWith("-")) lines.push({ kind: "removed", text, oldNumber: next.old++ });
    else if (line.startsWith(" ")) lines.push({ kind: "context", text, oldNumber: next.old++, newNumber: next.new++ });
    else if (line) lines.push({ kind: "note", text: line });
  }
  return files;
}
