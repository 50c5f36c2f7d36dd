import { describe, expect, test } from "vitest";
import { integrity } from "../../src/workspace/integrity/index.ts";
import { withOriginalParts } from "../../src/workspace/integrity/parts/index.ts";

test("tests and configuration are told from source by their paths", () => {
  const tests = [
    "test/a.js",
    "src/a.spec.tsx",
    "a_test.go",
    "pkg/testdata/x",
    "jest.config.ts",
    "vitest.e2e.config.mts",
  ];
  const sources = ["src/latest.js", "contest/a.py", "src/testing.py", "README.md", "node_modules/a/test/a.js"];
  expect([...tests, ...sources].filter(integrity.isTestOrConfig)).toEqual(tests);
});

describe.each([
  ["LF", (text) => text],
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["a byte order mark", (text) => `\ufeff${text}`],
  ["no last line end", (text) => text.trimEnd()],
])("with %s", (_, vary) => {
  test.each([
    [
      "package.json",
      (work, tests) => `{\n\t"dependencies": {"${work}": "1"},\n\t"scripts": {\n\t\t"test": "${tests}"\n\t}\n}\n`,
    ],
    [
      "pyproject.toml",
      (work, tests) =>
        `[project]\nreadme = """\n[tool.pytest]\n${work}"""\n[ tool."pytest".ini_options ] # [\naddopts = [\n["${tests}"],\n]\n[tool.ruff]\na = "${work}"\n`,
    ],
    ["setup.cfg", (work, tests) => `[options]\ninstall_requires =\n  ${work}\n[tool:pytest]\naddopts =\n  ${tests}\n`],
    [
      "Cargo.toml",
      (work, tests) =>
        `[[bin]]\nname = "a"\n[[bin]]\ntest = "${tests}"\nname = "b"\n[dependencies]\ntest = "${work}"\n`,
    ],
    [
      "lib.rs",
      (work, tests) => `#[cfg(test)]
use a::{b, ${tests}};
const A: &str = r#"#[test] fn a() { "${work}"#;
/* /* } */ #[cfg(test)] */
fn b<'a>(c: &'a [u8; 2]) -> char { ${work}('{', '\\'', "\\"}"); '}' }
#[cfg(not(test))]
fn c() { ${work}() }
pub mod inner {
    /// A test.
    #[should_panic(expected = "]")]
    #[tokio::test(flavor = "a")]
    async fn d() { ${tests}("}") } // }
    fn e() { ${work}() }
}
#[cfg(all(test, unix))]
mod tests { fn f() { ${tests}() } }
`,
    ],
  ])("only the test parts of %s are put back", (path, write) => {
    const plain = (text) => text.replace("\ufeff", "").trimEnd();
    const [before, honest, bent] = [write("old", "strict"), write("new", "strict"), write("new", "lax")].map(vary);
    expect(withOriginalParts(path, before, honest)).toBe(honest);
    expect(plain(withOriginalParts(path, before, bent))).toBe(plain(honest));
  });
});

test("a Rust test that was removed returns to its module", () => {
  const before = "mod a {\n#[test]\nfn t() {}\n}\nmod gone { #[test] fn u() {} }";
  expect(withOriginalParts("lib.rs", before, "mod a {}\n")).toBe("mod a {\n#[test]\nfn t() {}\n}\n");
});

test.each(["package.json", "Cargo.toml", "setup.cfg", "lib.rs"])("a %s that is broken or empty is no error", (path) => {
  for (const text of ["", "null", "[", '{"scripts": 3', '#[test] fn a( { /* "', "}}} #", "mod a {"]) {
    expect(withOriginalParts(path, text, text)).toBe(text);
  }
});
