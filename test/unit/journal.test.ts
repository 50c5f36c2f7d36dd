import fc from "fast-check";
import { expect, test } from "vitest";
import { newSpec } from "../../src/goal/spec.ts";
import { created } from "../../src/goal/transitions.ts";
import { memoryFolder } from "../../src/store/folder.ts";
import { Journal } from "../../src/store/journal.ts";
import { applyPatch, diff } from "../../src/store/patch.ts";

const UPDATED = { method: "goal/updated" };

function filled(count) {
  const folder = memoryFolder();
  const journal = new Journal(folder, () => null);
  const goal = created(
    {
      id: "g",
      key: "k",
      requestDigest: "",
      spec: newSpec({ objective: '目标\n{"checkpoint":0' }, {}),
      sessionModel: "a/b",
    },
    0,
  );
  const events = Array.from({ length: count }, (_, attempts) =>
    journal.append({ goal: { ...goal, attempts }, workers: {} }, UPDATED),
  );
  return { folder, journal, events };
}

function reopened(folder) {
  const journal = new Journal(folder, () => null);
  journal.load();
  return journal;
}

test("a patch turns any JSON value into any other, through JSON", () => {
  const value = fc.letrec((tie) => ({
    any: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, 0, 1, "", "x", true),
      fc.array(tie("any"), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom("a", "b", "0"), tie("any"), { noNullPrototype: true }),
    ),
  })).any;
  const holds = (before, after) => {
    expect(applyPatch(before, JSON.parse(JSON.stringify({ p: diff(before, after) })).p)).toEqual(after);
  };
  fc.assert(fc.property(value, value, holds), { seed: 1, numRuns: 2000 });
});

test("events replay as they were sent, from any point, across checkpoints", () => {
  const { folder, events } = filled(4000);
  expect(
    folder
      .read("journal.ndjson")
      .toString()
      .match(/^\{"checkpoint"/gm).length,
  ).toBeGreaterThan(3);
  for (const after of [0, 999, 2500, 3999, 4000])
    expect([...reopened(folder).events(after)]).toEqual(events.slice(after));
});

test("a journal cut at any byte loads all the whole lines, and takes more", () => {
  const { folder: whole } = filled(3);
  const bytes = whole.read("journal.ndjson");
  for (let size = 0; size <= bytes.length; size++) {
    const folder = memoryFolder();
    const text = bytes.toString("utf8", 0, size);
    folder.replace("journal.ndjson", text);
    const journal = reopened(folder);
    const seq = Math.max(0, text.split("\n").length - 2);
    expect(journal.seq).toBe(seq);
    journal.append({ goal: null, workers: {} }, UPDATED);
    expect(reopened(folder).seq).toBe(seq + 1);
  }
});

test("a garbled last line loses nothing before it, and damage elsewhere is refused", () => {
  const { folder } = filled(3);
  folder.append("journal.ndjson", '{"checkpoint":3,"form\n');
  expect(reopened(folder).seq).toBe(3);
  folder.replace("journal.ndjson", folder.read("journal.ndjson").toString().replace('{"n":2', '{"n"2'));
  expect(() => reopened(folder)).toThrow(/damaged at byte \d+/);
});

test("one goal's states are found and copied across checkpoints, among those of other goals", () => {
  const { folder, journal } = filled(3000);
  const { goal } = journal.state;
  for (let attempts = 0; attempts < 3000; attempts++)
    journal.append({ goal: { ...goal, key: "other", attempts }, workers: {} }, UPDATED);
  journal.append({ goal: { ...goal, attempts: 3000 }, workers: {} }, undefined);
  const attemptsIn = (source) => [...new Set([...source.statesOf("k")].map(({ attempts }) => attempts))];
  const all = Array.from({ length: 3001 }, (_, attempts) => attempts);
  expect(attemptsIn(reopened(folder))).toEqual(all);

  const copy = memoryFolder();
  reopened(folder).copyGoal("k", new Journal(copy));
  expect(attemptsIn(reopened(copy))).toEqual(all);
  expect([reopened(copy).seq, [...reopened(copy).statesOf("other")]]).toEqual([3000, []]);
});

test("a journal whose last checkpoint is far from its end opens, and names damage by its place in the file", () => {
  const { folder, journal } = filled(4000);
  const goal = { ...journal.state.goal, report: "x".repeat(600_000) };
  for (let attempts = 0; attempts < 3; attempts++)
    journal.append({ goal: { ...goal, attempts }, workers: {} }, UPDATED);
  expect([reopened(folder).seq, reopened(folder).state]).toEqual([4003, journal.state]);

  const bytes = folder.read("journal.ndjson");
  folder.replace("journal.ndjson", bytes.toString().replace('{"n":4002', '{"n"4002'));
  expect(() => reopened(folder)).toThrow(`damaged at byte ${bytes.indexOf('{"n":4002')}`);
});
