import { PassThrough } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readDefinitions } from "../../src/protocol/schema.ts";
import { decodeFile } from "../../src/text/decode.ts";
import { parseJsonFile } from "../../src/text/json-file.ts";
import { readLines } from "../../src/text/lines.ts";
import { limitsFrom } from "../../src/text/options.ts";
import { stripControls, truncate } from "../../src/text/strings.ts";
import { completions } from "../../src/ui/command-table.ts";
import { asksForGoal } from "../../src/ui/inline-start.ts";

test("every field of the contract is described", () => {
  const fields = Object.entries(readDefinitions()).flatMap(([name, schema]) => [
    [name, schema],
    ...Object.entries(schema.properties ?? {}),
  ]);
  expect(fields.filter(([, { description }]) => !description)).toEqual([]);
});

test("a cut fits its limit and splits no character", () => {
  const holds = (text, max, share) =>
    truncate(text, max, share).length <= max && truncate(text, max, share).isWellFormed();
  fc.assert(
    fc.property(
      fc.string({ unit: "binary", minLength: 30, maxLength: 200 }),
      fc.integer({ min: 40, max: 90 }),
      fc.constantFrom(0, 0.5, 1),
      holds,
    ),
    { seed: 1 },
  );
});

test("plain text holds nothing that a terminal obeys", () => {
  expect(stripControls("a\x1b[31mb\x1b]0;title\x07c\r\x08\x9b2Jd\u202e\t\n目")).toBe("abcd\t\n目");
});

test("lines split on LF alone, wherever the chunks end", () => {
  const [stream, lines] = [new PassThrough(), []];
  readLines(stream, (line) => lines.push(line));
  for (const byte of Buffer.from("目\u2028标\n\n🎯\n")) stream.emit("data", Buffer.of(byte));
  expect(lines).toEqual(["目\u2028标", "🎯"]);
});

test("limits are read as people write them, or refused", () => {
  const now = Date.parse("2027-01-02T12:00:00Z");
  expect(limitsFrom({ tokens: "1.5M", cost: "$0.50", for: "1h30m" }, now).limits).toEqual({
    tokens: 1_500_000,
    costUsd: 0.5,
    deadline: "2027-01-02T13:30:00.000Z",
  });
  for (const bad of [
    { tokens: "100.000" },
    { tokens: "lots" },
    { cost: "1,5" },
    { cost: "0" },
    { for: "2" },
    { for: "2h 3x" },
    { for: "2027-02-31T10:00" },
    { for: "2020-01-01 10:00" },
  ]) {
    expect(() => limitsFrom(bad, now)).toThrow(`--${Object.keys(bad)[0]} `);
  }
});

test("completion offers subcommands first, and options anywhere", () => {
  expect(completions("goal", "c").map(({ label }) => label)).toEqual(["complete", "clear"]);
  expect(completions("goal", "fix it --tok")).toEqual([{ value: "fix it --tokens ", label: "--tokens" }]);
  expect(completions("goal", "resume --al").map(({ label }) => label)).toEqual(["--allow-signal"]);
  expect(completions("goal", "fix c")).toBeNull();
});

test.each([
  ["It's late, so /goal get CI green, that's all", true],
  ['Hello\nGoal: "get CI green"', true],
  ["use `/goal fix it` for that", false],
  ['he said "try /goal fix it"', false],
  ["he said 'try /goal fix it'", false],
  ["```\ngoal: yaml\n```", false],
  ["> goal: quoted", false],
  ["see src/goal now, my goal: none", false],
])("inline start in %j: %s", (text, expected) => expect(asksForGoal(text)).toBe(expected));

test("a goal file from Windows is read, and a faulty one is refused with the place and the cause", () => {
  const read = (bytes) => parseJsonFile("GoalFile", "g.json", decodeFile("g.json", Buffer.from(bytes)));
  expect(read('\ufeff{\r\n"objective": "é"\r\n}')).toEqual({ objective: "é" });
  expect(() => read('{\n  "objective": "x"\n  "mode"')).toThrow(/^g.json:3:3: not valid JSON/);
  expect(() => read('{\n  "objective": "x",\n  "limits": { "costUsd": "5" }\n}')).toThrow(
    "g.json:3:26: /limits/costUsd: must be of type number or null",
  );
  expect(() => read(Buffer.from('\ufeff{"objective": "x"}', "utf16le"))).toThrow("Save it as UTF-8");
});
