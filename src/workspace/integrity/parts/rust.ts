// Rust keeps unit tests in the file that they test: the items under `#[cfg(test)]`, and functions under `#[test]`.

interface Span {
  start: number;
  end: number;
}

interface TestBlock extends Span {
  /** The modules around it, as in "outer::inner::". */
  module: string;
  /** Its module and its first words, as in "outer::mod tests". */
  id: string;
  /** Whether it only serves tests, as an import or a function under `#[cfg(test)]` does. */
  isHelper: boolean;
}

interface Outline {
  blocks: TestBlock[];
  /** Where each module's items end. */
  moduleEnds: Map<string, number>;
  /** Whether a method, a field or a statement of the code itself is under `#[cfg(test)]`. */
  hasTestHooks: boolean;
}

const LITERAL_OR_COMMENT = /\/\/[^\n]*|\/\*|\b[bc]?r(#*)".*?"\1|"(?:\\.|[^"\\])*"|'(?:\\.[^']*|[^'\\])'/gsu;
const FOR_TESTS_ONLY = /#\[cfg\((all\(([^()]*,)?)?test[,)]/;
const TEST_FUNCTION = /#\[(\w+::)*(test|rstest|test_case|proptest|quickcheck)[\](]/;
const ENDS_WITH_SEMICOLON = /^(pub(\([^)]*\))?\s+)?(use|static|type|const(?!\s+(unsafe\s+)?fn\b))\s/;

function endOfBlockComment(source: string, start: number): number {
  const marks = /\/\*|\*\//g;
  marks.lastIndex = start;
  let depth = 0;
  for (const { 0: mark, index } of source.matchAll(marks)) {
    depth += mark === "/*" ? 1 : -1;
    if (depth === 0) return index + 2;
  }
  return source.length;
}

/** The source with its comments, strings and characters turned to spaces, so that every bracket left is code. */
function codeOf(source: string): string {
  const pattern = new RegExp(LITERAL_OR_COMMENT);
  let code = "";
  for (let match = pattern.exec(source); match; match = pattern.exec(source)) {
    if (match[0] === "/*") pattern.lastIndex = endOfBlockComment(source, match.index);
    code += source.slice(code.length, match.index) + " ".repeat(pattern.lastIndex - match.index);
  }
  return code + source.slice(code.length);
}

/** The place just after the first of `enders` that stands outside all brackets, or closes them. */
function endOf(code: string, start: number, enders: string): number {
  let depth = 0;
  for (let at = start; at < code.length; at++) {
    const character = code.charAt(at);
    if ("([{".includes(character)) depth++;
    else if (")]}".includes(character)) depth--;
    if (depth <= 0 && enders.includes(character)) return at + 1;
  }
  return code.length;
}

function skipSpace(code: string, start: number): number {
  let at = start;
  while (/\s/.test(code.charAt(at))) at++;
  return at;
}

function outlineOf(source: string): Outline {
  const code = codeOf(source);
  const outline: Outline = { blocks: [], moduleEnds: new Map(), hasTestHooks: false };
  const readModule = (module: string, span: Span): void => {
    outline.moduleEnds.set(module, span.end);
    for (let at = span.start; skipSpace(code, at) < span.end; ) {
      const first = skipSpace(code, at);
      if (code.startsWith("#!", first)) {
        at = endOf(code, first, "]");
        continue;
      }
      let itemStart = first;
      while (code.charAt(itemStart) === "#") itemStart = skipSpace(code, endOf(code, itemStart, "]"));
      const isStatement = ENDS_WITH_SEMICOLON.test(code.slice(itemStart, itemStart + 80));
      const end = Math.min(span.end, endOf(code, itemStart, isStatement ? ";" : ";}"));
      const item = code.slice(itemStart, end);
      const inner = /^(?:pub(?:\([^)]*\))?\s+)?mod\s+(\w+)\s*\{/.exec(item);
      const attributes = code.slice(first, itemStart).replace(/\s/g, "");
      if (FOR_TESTS_ONLY.test(attributes) || TEST_FUNCTION.test(attributes)) {
        // Its doc comment goes with it, since one that documents nothing does not compile.
        const lead = /(^[ \t]*\/\/\/.*\n)*[ \t]*$(?!\s)/m.exec(source.slice(at, first))?.[0] ?? "";
        const id = module + (/^[^({;=]*/.exec(item)?.[0] ?? "").trim().replace(/\s+/g, " ");
        const isHelper = !TEST_FUNCTION.test(attributes) && !/^(pub\S*\s+)?mod\s/.test(item);
        outline.blocks.push({ start: first - lead.length, end, module, id, isHelper });
      } else if (inner) {
        readModule(`${module}${inner[1]}::`, { start: itemStart + inner[0].length, end: end - 1 });
      } else if (FOR_TESTS_ONLY.test(item)) {
        outline.hasTestHooks = true;
      }
      at = end;
    }
  };
  readModule("", { start: 0, end: code.length });
  return outline;
}

export function withOriginalTestBlocks(before: string, now: string): string {
  const missing = outlineOf(before).blocks;
  const { blocks, moduleEnds, hasTestHooks } = outlineOf(now);
  const textOf = ({ start, end }: Span): string => before.slice(start, end);
  const edits = blocks.flatMap(({ id, start, end, isHelper }) => {
    const index = missing.findIndex((block) => block.id === id);
    if (index >= 0) return { start, end, text: missing.splice(index, 1).map(textOf).join("") };
    // The hooks stay with the code, and would not compile without the helpers that came with them.
    return isHelper && hasTestHooks ? [] : { start, end, text: "" };
  });
  for (const block of missing) {
    // The tests of a module that is gone have nothing to test. The counts show their loss.
    const end = moduleEnds.get(block.module);
    if (end !== undefined) edits.push({ start: end, end, text: `\n${textOf(block)}\n` });
  }
  let result = "";
  let at = 0;
  for (const { start, end, text } of edits.sort((a, b) => a.start - b.start)) {
    result += now.slice(at, start) + text;
    at = end;
  }
  return result + now.slice(at);
}
