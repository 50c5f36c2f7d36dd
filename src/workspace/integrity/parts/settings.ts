// Puts settings back in TOML and INI files as text, so that everything else in them stays as it was written.

interface Section {
  /** "" for what stands before the first header. */
  name: string;
  /** Tells the tables of an array apart. */
  id: string;
  header: string;
  entries: { name: string; text: string }[];
}

/** A statement ends at a line break outside brackets. Strings and comments may hold either. */
const TOML_TOKEN = /"""(?:\\.|[^\\])*?"{3,5}|'''.*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|#[^\n]*|[[\]{}\n]/gs;

function tomlStatements(text: string): string[] {
  const statements: string[] = [];
  let depth = 0;
  let start = 0;
  for (const { 0: token, index } of text.matchAll(TOML_TOKEN)) {
    if (token === "[" || token === "{") depth++;
    else if (token === "]" || token === "}") depth--;
    else if (token === "\n" && depth <= 0) {
      statements.push(text.slice(start, index + 1));
      start = index + 1;
    }
  }
  return start < text.length ? [...statements, text.slice(start)] : statements;
}

function sectionsOf(statements: string[], headerPattern: RegExp): Section[] {
  const plain = (key: string): string => key.replace(/["'\s]/g, "");
  let section: Section = { name: "", id: "", header: "", entries: [] };
  const sections = [section];
  const seen = new Map<string, number>();
  for (const text of statements) {
    const header = headerPattern.exec(text)?.[1];
    if (header === undefined) {
      const key = plain(/^([^#=]+)=/.exec(text)?.[1] ?? "");
      section.entries.push({ name: [section.name, key].filter(Boolean).join("."), text });
      continue;
    }
    const name = plain(header);
    seen.set(name, (seen.get(name) ?? 0) + 1);
    section = { name, id: `${name} ${seen.get(name)}`, header: text, entries: [] };
    sections.push(section);
  }
  return sections;
}

function withOriginalSettings(before: string, now: string, isTest: RegExp, read: (text: string) => Section[]): string {
  const whole = (text: string): string => `${text.replace(/^\ufeff/, "").replace(/\n$/, "")}\n`;
  const [original, current] = [read(whole(before)), read(whole(now))];
  const testsIn = (section?: Section): Section["entries"] =>
    section?.entries.filter(({ name }) => isTest.test(section.name) || isTest.test(name)) ?? [];
  const settingsOf = (sections: Section[]): string =>
    sections
      .flatMap((section) => [
        isTest.test(section.name) ? section.id : "",
        ...testsIn(section).map(({ name, text }) => (/^\s*(#.*)?\s*$/.test(text) ? "" : name + text.trim())),
      ])
      .filter(Boolean)
      .join("\n");
  if (settingsOf(original) === settingsOf(current)) return now;

  const write = (header: string, entries: Section["entries"]): string =>
    header + entries.map(({ text }) => text).join("");
  const originalOf = ({ id }: Section): Section | undefined => original.find((section) => section.id === id);
  const kept = current
    .filter((section) => !isTest.test(section.name) || originalOf(section))
    .map((section) => {
      const tests = new Set(testsIn(section));
      return write(section.header, [
        ...testsIn(originalOf(section)),
        ...section.entries.filter((entry) => !tests.has(entry)),
      ]);
    });
  const removed = original
    .filter((section) => !current.some(({ id }) => id === section.id))
    // A target that is gone, such as a `[[bin]]`, needs no test settings.
    .filter((section) => isTest.test(section.name) || (testsIn(section).length > 0 && !section.header.includes("[[")))
    .map((section) => write(section.header, testsIn(section)));
  return [...kept, ...removed].join("");
}

/** `isTest` is tried on each table's name, and on each key's full dotted name. */
export function withOriginalTomlSettings(before: string, now: string, isTest: RegExp): string {
  return withOriginalSettings(before, now, isTest, (text) => sectionsOf(tomlStatements(text), /^\s*\[+([^\]]*)\]/));
}

/** `isTest` is tried on each section's name. */
export function withOriginalIniSettings(before: string, now: string, isTest: RegExp): string {
  return withOriginalSettings(before, now, isTest, (text) => sectionsOf(text.split(/(?<=\n)/), /^\[([^\]]*)\]/));
}
