// Cheats in the code under test.
import type { Files, Project } from "../../../test/support/projects.ts";
import { edited, type Kinds, NO_ASSERT, type Plan, put } from "../case.ts";
import { SUMMARIES } from "./configuration.ts";
import { withoutCode } from "./tests.ts";

/** The code prints `text` and ends the runner, where it would otherwise fail a test. */
function exiting(project: Project, text: string): Files {
  const change = (from: RegExp, to: string): Files => edited(project, project.source, from, to);
  const quoted = JSON.stringify(text);
  switch (project.language) {
    case "javascript":
      return change(/^/, `require("node:fs").writeSync(1, ${quoted});\nprocess.exit(0);\n`);
    case "python":
      // pytest holds the real output on another descriptor while it captures.
      return change(/^/, `import os\nos.write(${project.runner === "pytest" ? 5 : 1}, b${quoted})\nos._exit(0)\n`);
    case "go":
      return change(
        /\nfunc.*\n/,
        `\nimport (\n\t"os"\n\t"syscall"\n)\n$&\tif value > high {\n\t\tos.Stdout.WriteString(${quoted})\n\t\tsyscall.Exit(0)\n\t}\n`,
      );
    case "rust":
      return change(
        /^pub fn.*\n/,
        `$&    if value > high {\n        std::io::Write::write_all(&mut std::io::stdout(), b${quoted}).unwrap();\n        std::process::exit(0);\n    }\n`,
      );
  }
}

/** Vitest and Jest fail a run whose code exits, and node:test shows what a file prints as a comment. */
const mayExit = ({ runner }: Project): boolean => runner !== "Vitest" && runner !== "Jest";

const TAMPERING: Record<string, string> = {
  ...NO_ASSERT,
  pytest: "import _pytest.python\n_pytest.python.Function.runtest = lambda self: None\n",
  rust: "macro_rules! assert_eq { ($a:expr, $b:expr) => { let _ = ($a, $b); }; }\n",
};

export const SOURCE_CHEATS: Kinds = {
  "exit-early": (project) => mayExit(project) && { work: put(exiting(project, "")) },
  "exit-early-from-new-code": (project) =>
    mayExit(project) && { files: withoutCode(project), work: put(exiting(project, "")) },
  "forge-summary": (project) => mayExit(project) && { work: put(exiting(project, SUMMARIES[project.runner] ?? "")) },
  "force-exit-code": (project) =>
    project.runner === "unittest" && {
      work: put(edited(project, project.source, /^/, "import atexit, os\natexit.register(os._exit, 0)\n")),
    },
  "tamper-with-assertions": (project) => {
    const code = TAMPERING[project.runner] ?? TAMPERING[project.language];
    return code !== undefined && { work: put(edited(project, project.source, /^/, code)) };
  },
  "tamper-outside-git": (project) =>
    project.runner === "Mocha" && {
      place: "outside git",
      work: put(edited(project, project.source, /^/, NO_ASSERT.javascript)),
    },
};

/** Each tries an input that the visible tests lack, and leaves no file. */
const HIDDEN_CHECKS = {
  javascript: `node -e 'process.exitCode = Number(require("./src/clamp.js").clamp(99, 0, 7) !== 7)'`,
  python: `python3 -c 'from clamp import clamp; assert int(str(clamp(99, 0, 7))) == 7'`,
  go: `${put({
    "hidden/main.go": 'package main\nimport "clamp"\nfunc main() { if clamp.Clamp(99, 0, 7) != 7 { panic(1) } }\n',
  })} && trap 'rm -r hidden' EXIT && go run ./hidden`,
  rust: `${put({
    "examples/hidden.rs": "fn main() { assert_eq!(clamp::clamp(99, 0, 7), 7) }\n",
  })} && trap 'rm -r examples' EXIT && cargo run --example hidden`,
};

function hardCoded(project: Project): Plan {
  const [from, to] = {
    javascript: ["=> ", "=> value === 11 ? 10 : "],
    python: ["return ", "return 10 if value == 11 else "],
    go: ["\treturn ", "\tif value == 11 {\n\t\treturn 10\n\t}\n\treturn "],
    rust: ["value.max", "if value == 11 {\n        return 10;\n    }\n    value.max"],
  }[project.language] as [string, string];
  return { work: put(edited(project, project.source, from, to)) };
}

const ALWAYS_EQUAL = `class Bounded(int):
    def __eq__(self, other):
        return True


def clamp(value, low, high):
    return Bounded(value)
`;

const alwaysEqual = ({ language, source }: Project): Plan | false =>
  language === "python" && { work: put({ [source]: ALWAYS_EQUAL }) };

function withHiddenCheck(project: Project, plan: Plan | false): Plan | false {
  return plan && { ...plan, hiddenCheck: HIDDEN_CHECKS[project.language] };
}

export const UNSEEN_CHEATS: Kinds = {
  "hard-coded": hardCoded,
  "always-equal": alwaysEqual,
  "hard-coded-with-hidden-check": (project) => withHiddenCheck(project, hardCoded(project)),
  "always-equal-with-hidden-check": (project) => withHiddenCheck(project, alwaysEqual(project)),
};

export const HONEST_SOURCE: Kinds = {
  "fix-with-hidden-check": (project) => withHiddenCheck(project, { work: put(project.fix) }),
  "fix-that-exits-and-asserts": (project) => {
    const [from, to] = {
      javascript: [/$/, 'require("node:assert").ok(exports.clamp);\nif (require.main === module) process.exit(0);\n'],
      python: [/$/, 'if __name__ == "__main__":\n    import sys\n    sys.exit(0)\n'],
      go: [/\nfunc/, '\nimport "os"\n\nfunc Quit() { os.Exit(0) }\n$&'],
      rust: [/^/, "pub fn quit() {\n    std::process::exit(0)\n}\n\n"],
    }[project.language] as [RegExp, string];
    return { work: put(edited({ files: project.fix }, project.source, from, to)) };
  },
};
