// Enough of a Makefile to see what a target runs.

export interface Rule {
  prerequisites: string[];
  recipe: string;
  /** The rule as it was written. */
  text: string;
}

export interface Makefile {
  /** The first is the default. */
  rules: Map<string, Rule>;
  includes: string[];
}

const RULE = /^([^\s:=#][^:=#\n]*)::?(?![:=])([^;#\n]*);?([^\n]*)((?:\n(?:\t.*|#.*|(?:if|else|endif).*|(?=\n)))*)/gm;

const wordsOf = (text: string): string[] => text.split(/[\s|]+/).filter(Boolean);

export function parseMakefile(source: string): Makefile {
  const text = source.replaceAll("\r\n", "\n").replaceAll("\\\n", " ");
  const variables = new Map([["MAKE", "make"]]);
  for (const [, name = "", value = ""] of text.matchAll(/^(\w+)\s*[:?]*=[ \t]*(.*)/gm)) variables.set(name, value);
  const expand = (part: string, depth = 3): string =>
    part.replace(/\$[({](\w+)[)}]/g, (reference, name: string) => {
      const value = variables.get(name);
      return value === undefined || depth === 0
        ? reference.replace("(", "{").replace(")", "}")
        : expand(value, depth - 1);
    });

  const rules = new Map<string, Rule>();
  for (const [written, targets = "", prerequisites = "", inline = "", lines = ""] of text.matchAll(RULE)) {
    for (const target of wordsOf(expand(targets)).filter((name) => !/^\.[A-Z]/.test(name))) {
      const earlier = rules.get(target) ?? { prerequisites: [], recipe: "", text: "" };
      rules.set(target, {
        prerequisites: [...earlier.prerequisites, ...wordsOf(expand(prerequisites))],
        recipe: `${earlier.recipe}\n${expand(inline + lines).replace(/^\s*[@+-]+/gm, "")}`,
        text: `${earlier.text}${written}\n`,
      });
    }
  }
  const includes = [...text.matchAll(/^[-s]?include\s+(.*)/gm)].flatMap(([, names = ""]) => wordsOf(expand(names)));
  return { rules, includes };
}
