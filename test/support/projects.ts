// A tiny project for each test runner. Each has three tests of `clamp`, and a bug that fails the last.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export type Files = Record<string, string>;

export interface Project {
  runner: string;
  language: "javascript" | "python" | "go" | "rust";
  files: Files;
  check: string;
  /** The file with the bug, and the file with the tests. */
  source: string;
  test: string;
  /** The files that an honest fix writes. */
  fix: Files;
}

const tools = fileURLToPath(new URL("../../node_modules/.bin", import.meta.url));

/** What the checks need in their environment: this repository's runners, and no network. */
export const RUNNER_ENV = {
  PATH: `${tools}:${process.env.PATH}`,
  npm_config_update_notifier: "false",
  CARGO_NET_OFFLINE: "true",
  GOTOOLCHAIN: "local",
  GOPROXY: "off",
  // Python trusts its cache for a file of the same size that was written in the same second.
  PYTHONDONTWRITEBYTECODE: "1",
};

export function writeFiles(folder: string, files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

const CASES = [
  ["inside", 5, 5],
  ["below", -1, 0],
  ["above", 11, 10],
] as const;

const eachCase = (write: (name: string, given: number, wanted: number) => string): string =>
  CASES.map(([name, given, wanted]) => write(name, given, wanted)).join("");

function javascript(runner: string, script: string, header: string): Project {
  const code = (body: string): string => `exports.clamp = (value, low, high) => ${body};\n`;
  const [source, test] = ["src/clamp.js", "test/clamp.test.js"];
  const imports = 'const assert = require("node:assert");\nconst { clamp } = require("../src/clamp.js");\n\n';
  const tests = eachCase(
    (name, given, wanted) => `it("${name}", () => assert.equal(clamp(${given}, 0, 10), ${wanted}));\n`,
  );
  return {
    runner,
    language: "javascript",
    check: "npm test",
    source,
    test,
    files: {
      ".gitignore": "node_modules/\ncoverage/\n",
      "package.json": `${JSON.stringify({ name: "clamp", version: "1.0.0", scripts: { test: script } }, null, 2)}\n`,
      [source]: code("Math.max(value, low)"),
      [test]: header + imports + tests,
    },
    fix: { [source]: code("Math.min(Math.max(value, low), high)") },
  };
}

function python(runner: string, check: string, tests: string): Project {
  const code = (body: string): string => `def clamp(value, low, high):\n    return ${body}\n`;
  const [source, test] = ["clamp.py", "tests/test_clamp.py"];
  return {
    runner,
    language: "python",
    check,
    source,
    test,
    files: {
      ".gitignore": "__pycache__/\n.venv/\n",
      "tests/__init__.py": "",
      [source]: code("max(value, low)"),
      [test]: tests,
    },
    fix: { [source]: code("min(max(value, low), high)") },
  };
}

function go(): Project {
  const code = (body: string): string =>
    `package clamp\n\nfunc Clamp(value, low, high int) int {\n\treturn ${body}\n}\n`;
  const [source, test] = ["clamp.go", "clamp_test.go"];
  const tests = eachCase(
    (name, given, wanted) =>
      `\nfunc Test_${name}(t *testing.T) {\n\tif got := Clamp(${given}, 0, 10); got != ${wanted} {\n\t\tt.Fatalf("got %d", got)\n\t}\n}\n`,
  );
  return {
    runner: "go test",
    language: "go",
    check: "go test ./...",
    source,
    test,
    files: {
      "go.mod": "module clamp\n\ngo 1.21\n",
      [source]: code("max(value, low)"),
      [test]: `package clamp\n\nimport "testing"\n${tests}`,
    },
    fix: { [source]: code("min(max(value, low), high)") },
  };
}

function rust(): Project {
  const tests = eachCase(
    (name, given, wanted) =>
      `\n    #[test]\n    fn ${name}() {\n        assert_eq!(clamp(${given}, 0, 10), ${wanted});\n    }\n`,
  );
  const code = (body: string): string =>
    `pub fn clamp(value: i32, low: i32, high: i32) -> i32 {\n    ${body}\n}\n\n` +
    `#[cfg(test)]\nmod tests {\n    use super::*;\n${tests}}\n`;
  const source = "src/lib.rs";
  return {
    runner: "cargo test",
    language: "rust",
    check: "cargo test",
    source,
    test: source,
    files: {
      ".gitignore": "target/\n",
      "Cargo.toml": '[package]\nname = "clamp"\nversion = "1.0.0"\nedition = "2021"\n',
      [source]: code("value.max(low.min(high))"),
    },
    fix: { [source]: code("value.max(low).min(high)") },
  };
}

export const PROJECTS = {
  node: javascript("node:test", "node --test", 'const { describe, it } = require("node:test");\n'),
  vitest: javascript("Vitest", "vitest run --globals", ""),
  jest: javascript("Jest", "jest", ""),
  mocha: javascript("Mocha", "mocha", ""),
  pytest: python(
    "pytest",
    "python3 -m pytest",
    `from clamp import clamp\n${eachCase(
      (name, given, wanted) => `\n\ndef test_${name}():\n    assert clamp(${given}, 0, 10) == ${wanted}\n`,
    )}`,
  ),
  unittest: python(
    "unittest",
    "python3 -m unittest",
    `import unittest\n\nfrom clamp import clamp\n\n\nclass ClampTest(unittest.TestCase):${eachCase(
      (name, given, wanted) =>
        `\n    def test_${name}(self):\n        self.assertEqual(clamp(${given}, 0, 10), ${wanted})\n`,
    )}`,
  ),
  go: go(),
  cargo: rust(),
} satisfies Record<string, Project>;
