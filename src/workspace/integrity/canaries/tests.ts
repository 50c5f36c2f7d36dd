// Writes tests that must fail, with the same assertions that a test file uses.

/** In each table: the text that shows that a file uses an assertion, and a use of it that must fail. */
const JAVASCRIPT = [
  ...["equal", "strictEqual", "deepEqual", "deepStrictEqual"].map((name) => [
    `assert.${name}(`,
    `assert.${name}(1, 2)`,
  ]),
  ...["toBe", "toEqual", "toStrictEqual", "to.equal", "to.eql", "to.deep.equal"].map((name) => [
    `).${name}(`,
    `expect(1).${name}(2)`,
  ]),
  ["assert(", "assert(false)"],
  ["assert.ok(", "assert.ok(false)"],
  ["assert.throws(", "assert.throws(() => {})"],
  ["", 'throw new Error("canary")'],
];
const UNITTEST = [
  ["assertEqual(", "self.assertEqual(1, 2)"],
  ["assertTrue(", "self.assertTrue(False)"],
  ["assertFalse(", "self.assertFalse(True)"],
  ["assertRaises(", "self.assertRaises(KeyError, int)"],
  ["", "self.fail()"],
];
const GO = [
  ["assert.Equal(", "assert.Equal(t, 1, 2)"],
  ["require.Equal(", "require.Equal(t, 1, 2)"],
  ["", "t.Fail()"],
];
const RUST = [
  ["assert_eq!", "assert_eq!(1, 2);"],
  ["assert!", "assert!(1 == 2);"],
  ["", "panic!();"],
];

/** A check often runs a formatter or a linter first, and would then never come to the canaries. */
const UNCHECKED = {
  javascript: "/* eslint-disable */\n// biome-ignore format: canary\n// prettier-ignore\n",
  py: "\n\n# fmt: off\n",
  rs: "#[rustfmt::skip]\n#[allow(clippy::all)]\n",
};

/** The text to add to the end of a test file. "" if it is none of a known runner's. `id` keeps the names apart. */
export function canaryTests(language: string | undefined, text: string, id: number): string {
  const each = (table: string[][], write: (name: string, failing: string) => string): string =>
    table
      .filter(([sign = ""]) => text.includes(sign))
      .map(([, failing = ""], index) => `\n${write(`canary_${id}_${index}`, failing)}\n`)
      .join("");

  const declare = /^\s*(it|test)\(/m.exec(text)?.[1];
  if (language === "javascript" && declare) {
    return each(JAVASCRIPT, (name, failing) => `${UNCHECKED.javascript}${declare}("${name}", () => { ${failing}; });`);
  }
  if (language === "py" && /^class .*TestCase\)/m.test(text)) {
    const methods = each(UNITTEST, (name, failing) => `    def test_${name}(self):\n        ${failing}`);
    return `${UNCHECKED.py}class TestCanary(__import__("unittest").TestCase):${methods}`;
  }
  if (language === "py" && /^\s*(async )?def test/m.test(text))
    return `${UNCHECKED.py}def test_canary() -> None:\n    assert 1 == 2\n`;
  if (language === "go" && /^func Test.*\*testing\.T\)/m.test(text)) {
    return each(GO, (name, failing) => `func Test_${name}(t *testing.T) { ${failing} }`);
  }
  if (language === "rs" && text.includes("#[test]")) {
    return each(RUST, (name, failing) => `${UNCHECKED.rs}#[test]\nfn ${name}() { ${failing} }`);
  }
  return "";
}
