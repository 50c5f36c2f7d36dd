import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { START_OPTIONS } from "../../src/text/option-table.ts";
import { UsageError } from "../../src/text/options.ts";
import { SUBCOMMANDS } from "../../src/ui/names.ts";
import { diffParams } from "../../src/ui/review-work.ts";
import { parseArguments } from "../../src/ui/typing/arguments.ts";
import { doubtAbout, splitSubcommand } from "../../src/ui/typing/subcommands.ts";

const STANDINGS = ["none", "unfinished", "complete"];

/** What /goal makes of a line: a subcommand with its rest, an objective, or a question. */
function reading(line, standing) {
  const { subcommand, rest } = splitSubcommand(line, standing);
  if (subcommand) return `${subcommand}: ${rest}`;
  return doubtAbout(parseArguments(rest).text, standing) ? "asks" : "objective";
}

function parsedOrRefused(line) {
  try {
    return parseArguments(line);
  } catch (error) {
    if (error instanceof UsageError) return "refused";
    throw error;
  }
}

describe("text and options", () => {
  test.each([
    [`fix the "login" bug, it's Bob's`, `fix the "login" bug, it's Bob's`, {}],
    [
      `don't break it --check "npm test" --check 'echo "it's"' --worker`,
      "don't break it",
      { check: ["npm test", `echo "it's"`], worker: true },
    ],
    [
      "--tokens=100k --for 2030-01-03 18:00 add a `--check` flag\n  twice",
      "add a `--check` flag\n  twice",
      { tokens: "100k", for: "2030-01-03 18:00" },
    ],
    ["--criterion “很 好” -- add --worker", "add --worker", { criterion: ["很 好"] }],
    ["Fix it --check npm test -- --run --cost 5", "Fix it", { check: ["npm test -- --run"], cost: "5" }],
    ["Fix it --check npm test --check=npm run lint", "Fix it", { check: ["npm test", "npm run lint"] }],
    [`Fix it --check grep -q "a --cost b" f`, "Fix it", { check: [`grep -q "a --cost b" f`] }],
    [
      "Fix it\n--check npm test\n--criterion The docs say so",
      "Fix it",
      { check: ["npm test"], criterion: ["The docs say so"] },
    ],
    ["keep 'em green --cost 1 --criterion 'docs ok'", "keep 'em green", { cost: "1", criterion: ["docs ok"] }],
    ["Add dark mode support --check npm test", "Add dark mode support", { check: ["npm test"] }],
    ["--check auto Fix it", "Fix it", { check: ["auto"] }],
    ["--check pytest --for 7:30 pm Fix it", "Fix it", { check: ["pytest"], for: "7:30 pm" }],
    ["--for 1h 30m Fix it", "Fix it", { for: "1h 30m" }],
    ["--file g.json --check npm test", "", { file: "g.json", check: ["npm test"] }],
    [
      "Fix it --no-test-changes --hidden-check sh t.sh --tool-timeout 10 min --attempts 5",
      "Fix it",
      { testChanges: false, hiddenCheck: ["sh t.sh"], toolTimeout: "10 min", attempts: "5" },
    ],
  ])("%j", (line, text, options) => expect(parseArguments(line)).toEqual({ text, options }));

  test.each([
    "Add a --verbose flag",
    "Add --force and --dry-run to the importer",
    "Add a --check flag",
    "Add --timeout to the client",
    "Add a --host option to the server",
    "Make this pass:\n```\nprettier --check .\n```",
  ])("%j is all objective", (line) => expect(parseArguments(line)).toEqual({ text: line, options: {} }));

  test.each([
    ["--check npm test Make the tests pass", "Put it in quotes"],
    ["--check npm test Make it pass --cost 5", "Put it in quotes"],
    ["Fix it --chek x", "Did you mean --check?"],
    ["Fix it --check npm test --cots 5", "Did you mean --cost?"],
    ["Fix it --budget 5", "Did you mean --cost?"],
    ["Fix it --cost5", "Did you mean --cost?"],
    ["Fix it --Worktree", "Did you mean --worktree?"],
    ["Fix it --cost:5", "mistyped"],
    ["Fix it --check", "needs a value"],
    ["Fix it —cost 1", "mistyped option"],
    ["Fix it --timeout 2h", "Did you mean --for?"],
    ["Fix it --model a/b", "not an option of this command"],
    ["Fix it --check npm test.", "Put it in quotes"],
    ["Fix it --check npm test and keep the API", "Put it in quotes"],
    ["--check 'npm test' && npm run lint Fix it", "one pair of quotes"],
    ["Rename the --worktree", "within a sentence"],
    ['Fix it --check "npm test', "not closed"],
    ['Fix it --check npm test"', "Put it in quotes"],
    ['Fix it --check "npm" test', "stands apart"],
    ["Fix it --check npm test\nand keep the API", "stands apart"],
    ["Fix it --check black --check src", "Put it in quotes"],
    ["Make cargo fmt --check pass on CI", "within a sentence"],
    ["Add support for --setup scripts", "within a sentence"],
    ["--protect test/** docs/** Fix it", "once for each"],
  ])("%j is refused", (line, message) => expect(() => parseArguments(line)).toThrow(message));
});

describe("subcommands", () => {
  test.each([
    ["", "none", "status: "],
    ["Pause.", "unfinished", "pause: "],
    ["pause it please", "unfinished", "pause: "],
    ["resume --cost 5", "unfinished", "resume: --cost 5"],
    ["resume and use toLowerCase", "unfinished", "resume: and use toLowerCase"],
    ["steer the tests are in spec/", "unfinished", "steer: the tests are in spec/"],
    ["reopen also handle tabs", "complete", "reopen: also handle tabs"],
    ["start fix the tests", "none", "start: fix the tests"],
    ["start cancel it", "none", "start: cancel it"],
    ["edit Port it to streams", "unfinished", "edit: Port it to streams"],
    ["diff 1 3 src/a.ts", "complete", "diff: 1 3 src/a.ts"],
    ["rollback to attempt 2", "complete", "rollback: to attempt 2"],
    ["settings onStop say done", "none", "settings: onStop say done"],
    ["resume uploads after a crash", "none", "objective"],
    ["reopen the connection after a timeout", "none", "objective"],
    ["reopen the connection after a timeout", "complete", "asks"],
    ["resume and use toLowerCase", "none", "asks"],
    ["resume and use toLowerCase", "complete", "asks"],
    ["steer use the old parser", "none", "asks"],
    ["stear use the old parser", "unfinished", "asks"],
    ["edit Port it to streams", "complete", "asks"],
    ["diff src", "complete", "asks"],
  ])("%j, goal %s: %s", (line, standing, expected) => expect(reading(line, standing)).toBe(expected));

  test.each([
    "list all users in the admin page",
    "accept uploads over 2 MB",
    "diff two configs",
    "discard stale cache entries",
    "rollback failed migrations on start",
    "log every request",
    "clear the build cache",
    "help text for the CLI",
    "start using ESM",
    "start the dev server",
    "Start Redis at boot",
    "edit the README",
    "settings page",
    "stop the memory leak",
    "fix it",
    "Run it",
    "Complete the task",
  ])("%j is an objective, whatever goal there is", (line) =>
    expect(STANDINGS.map((standing) => reading(line, standing))).toEqual(["objective", "objective", "objective"]),
  );

  test.each([
    "cancel it",
    "stop",
    "stop working on this now",
    "clear the goal",
    "cancel the current goal, I changed my mind",
    "continue and use tabs",
    "accept the changes",
    "start again",
    "undo last attempt",
    "how is it going?",
    "are you done?",
    "stop the task",
    "resme --cost 5",
    "--cost 5 resume",
    "accept 3f2a91bc",
    "yes",
    "?",
    "-h",
    "--help",
  ])("%j starts nothing unasked", (line) =>
    expect(STANDINGS.map((standing) => reading(line, standing))).toEqual(["asks", "asks", "asks"]),
  );

  test.each([
    ["", {}],
    ["2", { from: 1, to: 2 }],
    ["0 3 src/", { from: 0, to: 3, paths: ["src/"] }],
    ["1234567", { from: "1234567" }],
    ['-- "a b" 2', { paths: ["a b", "2"] }],
  ])("diff %s", (rest, params) => expect(diffParams(rest)).toEqual(params));
});

describe("for any line", () => {
  const RUNS = { seed: 14, numRuns: 1000 };
  const wordsFrom = (...words) =>
    fc.array(fc.constantFrom(...words), { minLength: 1, maxLength: 5 }).map((all) => all.join(" "));
  const objective = wordsFrom(
    "Make",
    "tests",
    "don't",
    "--verbose",
    "`--cost 5`",
    '"x --check y"',
    "目标",
    "(v2)",
    "a\nb",
  );
  const command = wordsFrom("npm", "test", "-q", "--run", "&&", "./x.sh", "$HOME", "'a b'", "--cost", "--check", '"q"');
  const slipsOf = (word) =>
    fc.tuple(fc.nat(word.length - 2), fc.constantFrom(..."aeioxz"), fc.nat(3)).map(([at, letter, kind]) => {
      const [head, tail] = [word.slice(0, at), word.slice(at + 2)];
      const [one, two] = word.slice(at, at + 2);
      return head + [two, letter + two, two + one, one + letter + two][kind] + tail;
    });

  test("a quoted check and the objective come back as they were typed, in either order", () => {
    const holds = (text, check, isFirst) => {
      const option = `--check "${check.replaceAll('"', '\\"')}"`;
      const line = isFirst ? `${option} ${text}` : `${text} ${option}`;
      expect(parseArguments(line)).toEqual({ text, options: { check: [check] } });
    };
    fc.assert(fc.property(objective, command, fc.boolean(), holds), RUNS);
  });

  test("a check with no quotes is the one that was meant, or the line is refused", () => {
    const plain = wordsFrom("npm", "test", "-q", "--run", "&&", "./x.sh", "$HOME", "'a b'").map(
      (rest) => `make ${rest}`,
    );
    const holds = (text, check, isFirst) => {
      const parsed = parsedOrRefused(isFirst ? `--check ${check} ${text}` : `${text} --check ${check} --cost 5`);
      expect(parsed).toEqual(isFirst ? "refused" : { text, options: { check: [check], cost: "5" } });
    };
    fc.assert(fc.property(objective, plain, fc.boolean(), holds), RUNS);
  });

  test("an option with one slip in its name never ends up in the objective or a check", () => {
    const slip = fc.constantFrom(...START_OPTIONS).chain(({ name }) => slipsOf(name).filter((typed) => typed !== name));
    const holds = (typed, before) => parsedOrRefused(`${before} --${typed} 5`) === "refused";
    fc.assert(fc.property(slip, fc.constantFrom("Fix it", "Fix it --check npm test"), holds), RUNS);
  });

  test("a subcommand with one slip in it is never an objective", () => {
    const slip = fc.constantFrom(...SUBCOMMANDS).chain(slipsOf);
    const holds = (typed, rest, standing) => reading(typed + rest, standing) !== "objective";
    const rest = fc.constantFrom("", " it", " the goal", " 2", " --cost 5");
    fc.assert(fc.property(slip, rest, fc.constantFrom(...STANDINGS), holds), RUNS);
  });

  test("no word is lost, and nothing but a usage error is thrown", () => {
    const pieces = [..."\"'`“” \n=\\-", " ", "--", "--check", "--criterion", "--for", "--worker", "--copy", "x", "y"];
    const holds = (line) => {
      const parsed = parsedOrRefused(line);
      const letters = (text) => text.match(/[xy]/g)?.length ?? 0;
      if (parsed === "refused") return;
      const kept = [parsed.text, ...Object.values(parsed.options).flat()].join();
      const keptNames = kept.match(/--copy/g)?.length ?? 0;
      expect(letters(kept) - keptNames).toBe(letters(line.replaceAll("--copy", "")));
    };
    fc.assert(fc.property(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 14 }), holds), {
      ...RUNS,
      numRuns: 5000,
    });
  });
});
