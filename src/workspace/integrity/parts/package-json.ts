import { isDeepStrictEqual } from "node:util";
import { applyEdits, modify, parse } from "jsonc-parser";

/** `config` reaches scripts as environment variables. */
const TEST_SETTINGS = ["jest", "mocha", "vitest", "ava", "tap", "nyc", "c8", "babel", "config", "wireit"];

function objectOr(value: unknown): Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? { ...value } : {};
}

/** What can be read of a manifest, even a broken one. */
export function fieldsOf(text: string): Record<string, unknown> {
  return objectOr(parse(text.replace(/^\ufeff/, "")));
}

/** Its scripts, without the stand-in that `npm init` writes for a project with no tests. */
export function scriptsOf(text: string): Map<string, string> {
  const scripts = Object.entries(objectOr(fieldsOf(text).scripts));
  return new Map(
    scripts.filter(
      (entry): entry is [string, string] => typeof entry[1] === "string" && !entry[1].includes("no test specified"),
    ),
  );
}

/** Scripts named in `kept` stay as they are now. The rest of the file keeps its layout. */
export function withOriginalScripts(before: string, now: string, kept: ReadonlySet<string>): string {
  const [original, current] = [fieldsOf(before), fieldsOf(now)];
  if (Object.keys(current).length === 0) return Object.keys(original).length === 0 ? now : before;
  const scripts = {
    ...objectOr(original.scripts),
    ...Object.fromEntries([...scriptsOf(now)].filter(([name]) => kept.has(name))),
  };
  const wanted = new Map(TEST_SETTINGS.map((key) => [key, original[key]]));
  if (!isDeepStrictEqual(scripts, objectOr(current.scripts))) wanted.set("scripts", scripts);

  const changed = [...wanted].filter(([key, value]) => !isDeepStrictEqual(value, current[key]));
  if (changed.length === 0) return now;
  const indent = /^[ \t]+/m.exec(now)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
  let text = now.replace(/^\ufeff/, "");
  for (const [key, value] of changed) text = applyEdits(text, modify(text, [key], value, { formattingOptions }));
  // An edit reaches the first of two equal keys, but npm reads the last.
  const edited = fieldsOf(text);
  if (changed.every(([key, value]) => isDeepStrictEqual(value, edited[key]))) return text;
  return `${JSON.stringify({ ...current, ...Object.fromEntries(changed) }, null, indent)}\n`;
}
