import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { marked } from "marked";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { renderReport, reportFormatOf } from "../../src/hosts/report/index.ts";
import { parsePatch } from "../../src/hosts/report/patch.ts";
import { UsageError } from "../../src/text/options.ts";
import { isChromiumMissing, startBrowser } from "../support/browser.ts";
import { added, filledWith, finding, USAGE, verified } from "../support/report-data.ts";

const TEXT_FORMATS = ["md", "html"] as const;

test("the extension picks the format, in any letter case", () => {
  expect(["a.json", "b.c/Report.MD", "r.Html"].map(reportFormatOf)).toEqual(["json", "md", "html"]);
});

test.each(["report.pdf", "html", "a.md/report", "a.constructor", ""])("the file name %j is refused", (path) => {
  expect(() => reportFormatOf(path)).toThrow(UsageError);
  expect(() => reportFormatOf(path)).toThrow(".json, .md or .html");
});

test("JSON has a version and loses nothing", () => {
  const data = filledWith("a\u202e\u009b\0\ud800");
  expect(JSON.parse(renderReport(data, "json"))).toEqual({ version: 1, ...data });
});

test.each(["json", ...TEXT_FORMATS] as const)("%s holds no control character or bidi override", (format) => {
  const report = renderReport(filledWith("a\u202eb\u2066c\x1b[2J\x07\0\r\u009b\u2028d"), format);
  expect(report).not.toMatch(/[^\P{Cc}\n]|[\u2028-\u202e\u2066-\u2069]/u);
  expect(report).toContain(format === "json" ? "a\\u202Eb" : "a‹U+202E›b");
});

describe.each(TEXT_FORMATS)("%s", (format) => {
  const render = (changes: object) => renderReport(verified(changes), format);

  test.each([
    ["complete", "claimed", "Claimed, not verified"],
    ["complete", "manual", "Marked complete, not verified"],
    ["budget_limited", "cost", "Stopped: out of budget"],
    ["paused", "requested", "Paused"],
  ])("a goal that is %s (%s) is not called verified, and says why", (status, code, label) => {
    const report = render({ status, reason: { code, message: "Here is why." } });
    expect(report).toContain(label);
    expect(report).toContain("Here is why.");
    expect(report).not.toContain("Verified");
  });

  test("among 1,000 tasks, the one that was set aside comes first with its reason, and each has its figures", () => {
    const landed = { state: "complete", attempts: 3, usage: { costUsd: 1.25 }, commit: "abc1234def" };
    const stages = Array.from({ length: 1000 }, (_, index) => ({ id: `t${index}`, title: `Task ${index}`, ...landed }));
    const stuck = { id: "x", title: "Stuck", state: "blocked", attempts: 1, reason: { message: "Which port?" } };
    const report = render({ mode: "backlog", stages: [...stages, stuck] });
    expect(report).toMatch(/1,000 of 1,001[\s\S]*Stuck[\s\S]*Which port\?[\s\S]*Task 0.*3.*\$1\.25.*abc1234/);
  });

  test("a verified goal has its evidence, counts, summary and best attempt", () => {
    const report = render({});
    const parts = [
      "Verified",
      "all green",
      "48 passed, 0 failed, 1 skipped",
      "Folded the accents.",
      "★ best",
      "1m 30s",
    ];
    for (const part of parts) expect(report).toContain(part);
  });

  test("a goal that has only begun, outside git, claims nothing", () => {
    const usage = { ...USAGE, attempts: 0 };
    const { goal } = verified({ status: "active", reason: null, verdict: null, outcome: null, usage });
    const report = renderReport({ goal, attempts: [], diff: null }, format);
    for (const part of ["In progress", "Not checked", "Nothing has been verified", "git repository"]) {
      expect(report).toContain(part);
    }
    expect(report).not.toMatch(/undefined|NaN|null|false/);
  });

  test("shows the baseline, an estimated cost, a hidden criterion and integrity", () => {
    const { verdict, outcome } = verified().goal;
    const report = render({
      baseline: [finding("tests", "unmet", { tests: { passed: 46, failed: 2, skipped: 0 } })],
      criteria: [
        { id: "tests", text: "The tests pass" },
        { id: "more", text: "More tests pass", hidden: true },
      ],
      usage: { ...USAGE, estimated: true },
      verdict: { ...verdict, criteria: [...(verdict?.criteria ?? []), finding("integrity", "met")] },
      outcome: { ...outcome, allowedSignals: ["a test was renamed"] },
    });
    expect(report).toMatch(/2 failed → (<b[^>]*>)?0 failed/);
    for (const part of ["~$0.50", ">hidden<", "did not bend", "a test was renamed"]) expect(report).toContain(part);
  });

  test("shows the outcome's notes, and keeps a hidden check out of a pull request", () => {
    const { verdict, outcome } = verified().goal;
    const report = render({
      criteria: [{ id: "tests", text: "It holds", check: "held-out-command", hidden: true }],
      verdict: { ...verdict, criteria: [finding("tests", "met", { evidence: "held-out-output" })] },
      outcome: { ...outcome, notes: ["Your own work lies beneath"] },
    });
    expect(report).toContain("Your own work lies beneath");
    expect(report.match(/held-out-\w+/g)).toEqual(format === "md" ? null : ["held-out-command", "held-out-output"]);
  });

  test("warns of findings about files that have since changed", () => {
    const { verdict, outcome } = verified().goal;
    const paused = (tree: string) =>
      render({ status: "paused", verdict: { ...verdict, tree: "a" }, outcome: { ...outcome, tree } });
    expect(paused("b")).toContain("The files have changed");
    expect(paused("a")).not.toContain("The files have changed");
  });

  test("says that a diff came cut", () => {
    const diff = { ...added(["a.js"], "x"), patch: "", truncated: true };
    expect(renderReport({ ...verified(), diff }, format)).toContain("some files or lines are missing");
  });
});

test.each([true, false])("reads what git prints, with core.quotePath %s", (quotePath) => {
  const cwd = mkdtempSync(join(tmpdir(), "goalctl-report-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const git = (...args: string[]) => execFileSync("git", args, { cwd, env: { PATH: process.env.PATH } }).toString();
  const write = (name: string, text: string) => writeFileSync(join(cwd, name), text);
  const names = ["a b c.txt", "é😀.txt", 'é"\\\t\n.txt'];
  git("init", "--quiet");
  for (const name of [...names, "link", "mode", "binary"]) write(name, "one\n-- two\nthree\n");
  git("add", ".");
  for (const name of names) write(name, "one\n++ two\r\ndiff --git a/x b/x\nthree\n");
  write("binary", "\0");
  chmodSync(join(cwd, "mode"), 0o755);
  rmSync(join(cwd, "link"));
  symlinkSync("mode", join(cwd, "link"));

  const files = parsePatch(git("-c", `core.quotePath=${quotePath}`, "diff"));
  expect([...files.keys()].sort()).toEqual([...names, "link", "mode", "binary"].sort());
  for (const name of names) {
    expect(files.get(name)?.slice(1)).toEqual([
      { kind: "context", text: "one", oldNumber: 1, newNumber: 1 },
      { kind: "removed", text: "-- two", oldNumber: 2 },
      { kind: "added", text: "++ two\r", newNumber: 2 },
      { kind: "added", text: "diff --git a/x b/x", newNumber: 3 },
      { kind: "context", text: "three", oldNumber: 3, newNumber: 4 },
    ]);
  }
  expect(files.get("link")?.filter(({ kind }) => kind === "hunk")).toHaveLength(2);
  expect(files.get("mode")?.at(-1)?.text).toBe("new mode 100755");
  expect(files.get("binary")?.[0]?.text).toMatch(/^Binary files/);
});

describe("Markdown", () => {
  const toHtml = (text: string) => marked.parse(renderReport(filledWith(text), "md"), { async: false });
  const tagsOf = (page: string) => page.match(/<(?!br>|\/?code>)[^>]*>/g);
  const pieces = [
    ..."`|\\*_~[]()<>!#@$&-+=: \n",
    ...["```", "````\n", "\n\n", "    ", "1. ", "---", "</details>", "<img src=x>", "<!--", "&lt;", "[a](b)", "word"],
    ...["@octocat", "#12", "GH-12", "a/b#3", "a@b.example", "https://a.example", "www.a.example", ":tada:", "[!NOTE]"],
  ];

  test("no text changes the structure, mentions anyone or refers to an issue", () => {
    const expected = tagsOf(toHtml("word"));
    const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((parts) => `${parts.join("")}x`);
    const property = fc.property(texts, (text) => {
      const page = toHtml(text);
      expect(tagsOf(page)).toEqual(expected);
      const outsideCode = page.replace(/<code.*?<\/code>/gs, "").replace(/&#\d+;/g, "");
      expect(outsideCode).not.toMatch(/@|#\d|GH-\d|:tada:|\[!NOTE/);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  test.each(["word ", "|", "`", "\0", "@ ", "\n."])("a huge goal of %j fits a pull request, and says so", (piece) => {
    const data = filledWith(piece.repeat(100), 5000);
    data.goal.objective = piece.repeat(100_000);
    Object.assign(data.goal.outcome ?? {}, { summary: piece.repeat(100_000) });
    const report = renderReport(data, "md");
    expect(report.length).toBeLessThanOrEqual(65_536);
    expect(report).toMatch(/^## ❌ Stopped/);
    for (const what of ["more criteria", "of 2,000 rows", "of 5,000 rows", "of the diff's 15,000 lines"]) {
      expect(report).toMatch(new RegExp(`Cut to fit: [\\d,]+ ${what}`));
    }
  });

  test("a small goal is not cut", () => {
    expect(renderReport(verified(), "md")).not.toContain("Cut to fit");
  });
});

describe.skipIf(isChromiumMissing)("HTML in Chromium", () => {
  const requests: unknown[] = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    response.end();
  });
  let browser: Awaited<ReturnType<typeof startBrowser>>;
  let hostile = "";
  const withoutPolicy = (page: string) => page.replace(/<meta http-equiv[^>]*>/, "");
  const effects = async () => ({
    ran: await browser.evaluate("'ran' in window"),
    loaded: requests.splice(0).length > 0,
  });
  const unfold = () => browser.evaluate("document.querySelectorAll('details').forEach((each) => { each.open = true })");

  beforeAll(async () => {
    await once(server.listen(0, "127.0.0.1"), "listening");
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    hostile = `"'></title></style></svg><script>ran=1</script><img src=${url} onerror=ran=1>&amp;<!--`;
    browser = await startBrowser();
  });
  afterAll(async () => {
    await browser?.close();
    server.close();
  });

  test("hostile text runs nothing, loads nothing and shows as typed, even without the policy", async () => {
    const elements = () => browser.evaluate("[...document.querySelectorAll('*')].map((each) => each.tagName)");
    await browser.open(withoutPolicy(renderReport(filledWith("word"), "html")));
    const expected = await elements();
    await browser.open(withoutPolicy(renderReport(filledWith(hostile), "html")));
    expect(await effects()).toEqual({ ran: false, loaded: false });
    expect(await elements()).toEqual(expected);
    const places = [
      "h1",
      ".headline p",
      ".name",
      ".evidence p",
      ".stage",
      ".fields .text",
      "blockquote",
      ".path",
      "ins",
    ];
    for (const place of places) {
      const texts = await browser.texts(place);
      expect(texts, place).not.toEqual([]);
      for (const text of texts) expect(text, place).toContain(hostile);
    }
  });

  test("the policy alone stops markup that would otherwise run and load", async () => {
    const page = renderReport(verified(), "html").replace("<main>", `<main>${hostile}-->`);
    await browser.open(page);
    expect(await effects()).toEqual({ ran: false, loaded: false });
    await browser.open(withoutPolicy(page));
    expect(await effects()).toEqual({ ran: true, loaded: true });
  });

  test("follows the colour scheme on a screen, and prints dark on light", async () => {
    const inkIn = async (options: object) => {
      await browser.open(renderReport(verified(), "html"), options);
      return Number(await browser.evaluate("getComputedStyle(document.body).color.match(/\\d+/)[0]"));
    };
    expect(await inkIn({ scheme: "light" })).toBeLessThan(60);
    expect(await inkIn({ scheme: "dark" })).toBeGreaterThan(200);
    expect(await inkIn({ scheme: "dark", media: "print" })).toBeLessThan(60);
  });

  test("nothing sticks out of a phone's screen", async () => {
    await browser.open(renderReport(filledWith("long".repeat(100), 3), "html"), { width: 360 });
    await unfold();
    const tooWide = `[...document.querySelectorAll("html, .card, summary, .line, .fields, .diff")]
      .filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.outerHTML.slice(0, 80))`;
    expect(await browser.evaluate(tooWide)).toEqual([]);
  });

  test("the diff has line numbers, and marks the words that changed", async () => {
    const diff = { ...added(["a.js"], ""), patch: "diff --git a/a.js b/a.js\n@@ -7 +9 @@\n-f(old, 1)\n+f(new, 1)\n" };
    await browser.open(renderReport({ ...verified(), diff }, "html"));
    expect(await browser.texts(".removed > *, .added > *")).toEqual(["7", "", "f(old, 1)", "", "9", "f(new, 1)"]);
    expect(await browser.texts("mark")).toEqual(["old", "new"]);
  });

  test("of 2,000 attempts and 5,000 files all are there, folded, and the best is one click away", async () => {
    await browser.open(renderReport(filledWith("word", 5000), "html"));
    const inSight = (selector: string) =>
      browser.evaluate(`[...document.querySelectorAll("${selector}")].filter((each) => each.checkVisibility()).length`);
    expect(await browser.texts(".attempt .number")).toHaveLength(2000);
    expect(await browser.texts(".file ins")).toHaveLength(5000);
    expect(await inSight(".attempt, .file")).toBe(0);
    await browser.evaluate(`new Promise((resolve) => {
      onhashchange = () => resolve();
      document.querySelector(".chart .best").dispatchEvent(new MouseEvent("click", { bubbles: true }));
    })`);
    expect(await inSight("#attempt-1250")).toBe(1);
  });
});
