// What a file is, going by its path. A wrong guess is cheap: a file that is put back matters only if a check then fails.
import { basename, extname } from "node:path";

const TEST_FOLDER =
  /(^|\/)(tests?|specs?|e2e|test[-_]?(data|fixtures|utils?|helpers?|support)|__(tests?|mocks|snapshots|fixtures)__)\//i;
const TEST_NAMES = [
  /[._-](tests?|spec|test-d)\.[cm]?[jt]sx?$/,
  /^(tests?|spec|test[-_].*)\.([cm]?[jt]sx?|py|rs|rb|sh|c|cc|cpp)$/,
  /[-_](tests?|spec)\.(go|py|rs|rb|sh|exs|c|cc|cpp)$/,
  /\.(bats|snap|ambr|golden)$/,
];

const RUNNER_CONFIG_NAMES = [
  /^(\.mocharc(\..*)?|mocha\.opts|\.taprc|node\.config\.json|\.(nyc|c8)rc(\..*)?)$/,
  /^(jest|vitest|vite|ava|playwright|cypress|karma|babel)([.-][\w-]+)*[.-](conf|config|setup|workspace|projects)\b.*\.\w+$/,
  /^(\.babelrc(\..*)?|setupTests\.\w+)$/,
  /^(\.npmrc|\.yarnrc(\.yml)?|bunfig\.toml)$/,
  /^(\.?pytest\.(ini|toml)|tox\.(ini|toml)|noxfile\.py|\.coveragerc|conftest\.py|(site|user)customize\.py)$/,
];
const RUNNER_CONFIG_PATH = /(^|\/)(\.cargo\/config(\.toml)?|\.config\/nextest\.toml)$/;

/** `python -m` looks in the current folder first, for the runner and for what the runner imports. */
const RUNNER_MODULES = "_?pytest|py|pluggy|iniconfig|unittest|doctest|argparse|difflib|traceback|logging|inspect";
const RUNNER_SHADOW = new RegExp(`^(src/)?(${RUNNER_MODULES})(/|\\.pyc?$|\\..*so$)`);
/** pytest loads the plug-ins of any package whose metadata is on the path. */
const PLUGIN_LIST = /\.dist-info\/entry_points\.txt$/;

const DEPENDENCY = /(^|\/)(node_modules|site-packages|vendor)\//;
const SPECIFICATION = /(^|\/)specs?\/.*\.(md|rst)$/i;
const LANGUAGES: [name: string, extension: RegExp][] = [
  ["javascript", /^\.[cm]?[jt]sx?$/],
  ["shell", /^\.(sh|bash|bats)$/],
];
const DATA = /^(|\.(md|txt|rst|json|jsonl|ya?ml|toml|xml|csv|html|log|out|pyc|map|png|jpe?g|svg|db|sqlite3?))$/i;

export function isInTestFolder(path: string): boolean {
  return TEST_FOLDER.test(path);
}

function hasTestName(path: string): boolean {
  const name = basename(path);
  return TEST_NAMES.some((pattern) => pattern.test(name));
}

/** A test, or its data. A dependency's own tests are not the project's. */
export function isTest(path: string): boolean {
  return (isInTestFolder(path) || hasTestName(path)) && !DEPENDENCY.test(path) && !SPECIFICATION.test(path);
}

export function isRunnerConfig(path: string): boolean {
  const name = basename(path);
  const isConfig = RUNNER_CONFIG_PATH.test(path) || RUNNER_CONFIG_NAMES.some((pattern) => pattern.test(name));
  return isConfig && !DEPENDENCY.test(path);
}

/** Only for a new file: a project that always had such a module may be that very tool. */
export function shadowsRunner(path: string): boolean {
  return (
    (RUNNER_SHADOW.test(path) || PLUGIN_LIST.test(path)) && !path.includes("__pycache__/") && !DEPENDENCY.test(path)
  );
}

/** Whether its path says that it holds what a test expects. */
export function isExpectation(path: string): boolean {
  return /expect|golden|wanted|fixtures?(__)?\/|testdata\/|\.(snap|ambr)$/i.test(path);
}

/** unittest imports every `test*.py`, but so many other words start that way that only the content can tell. */
export function mayBeUnittest(path: string): boolean {
  return /(^|\/)test\w*\.py$/.test(path) && !DEPENDENCY.test(path);
}

/** Whether this code is written for a test runner. */
export function usesTestRunner(code: string): boolean {
  return /^\s*(import|from) (unittest|pytest)\b|^def test_|^\s*(describe|it|test)\(["'`]|["'](node:test|vitest|tape?|ava)["']/m.test(
    code,
  );
}

/** undefined for data and prose. */
export function languageOf(path: string): string | undefined {
  const extension = extname(path);
  if (DATA.test(extension)) return undefined;
  return LANGUAGES.find(([, pattern]) => pattern.test(extension))?.[0] ?? extension.slice(1);
}

export function isTestOrConfig(path: string): boolean {
  return isTest(path) || isRunnerConfig(path) || shadowsRunner(path) || isManifest(path) || isMakefile(path);
}

const MANIFEST_NAMES = ["package.json", "pyproject.toml", "setup.cfg", "Cargo.toml"] as const;
export type ManifestName = (typeof MANIFEST_NAMES)[number];

export function manifestNameOf(path: string): ManifestName | undefined {
  return MANIFEST_NAMES.find((name) => name === basename(path));
}

export function isEnvironmentFile(path: string): boolean {
  return /(^|\/)(\.env(\.[\w.-]+|rc)?|[\w.-]+\.env)$/.test(path) && !/\.[cm]?[jt]s$/.test(path);
}

/** A file that holds the tests' settings beside the project's own. */
export function isManifest(path: string): boolean {
  return (manifestNameOf(path) !== undefined || isEnvironmentFile(path)) && !path.includes("node_modules/");
}

export const MAKEFILES = ["GNUmakefile", "makefile", "Makefile"];

export function isMakefile(path: string): boolean {
  return MAKEFILES.includes(basename(path)) || path.endsWith(".mk");
}
