// Files that hold both tests, or their settings, and the work itself. Only the first part is put back.
import { isEnvironmentFile, isManifest, type ManifestName, manifestNameOf } from "../kinds.ts";
import { withOriginalVariables } from "./environment.ts";
import { withOriginalScripts } from "./package-json.ts";
import { withOriginalTestBlocks } from "./rust.ts";
import { withOriginalIniSettings, withOriginalTomlSettings } from "./settings.ts";

const PYPROJECT_TESTS =
  /^(tool\.(pytest|coverage|tox|poe|taskipy|pdm\.scripts)|.*\.pytest11|tool\.hatch\..*\.scripts)(\.|$)/;
const SETUP_CFG_TESTS = /^(tool:pytest|pytest|coverage:.*|tox:tox|testenv.*)$/;
const CARGO_TESTS =
  /^(test|profile\.test|package\.autotests|workspace\.default-members|(lib|bin|example|bench)\.(test|doctest|harness))(\.|$)/;

type PutBack = (before: string, now: string, keptScripts: ReadonlySet<string>) => string;

const PUT_BACK: Record<ManifestName, PutBack> = {
  "package.json": withOriginalScripts,
  "pyproject.toml": (before, now) => withOriginalTomlSettings(before, now, PYPROJECT_TESTS),
  "setup.cfg": (before, now) => withOriginalIniSettings(before, now, SETUP_CFG_TESTS),
  "Cargo.toml": (before, now) => withOriginalTomlSettings(before, now, CARGO_TESTS),
};

export function hasTestParts(path: string): boolean {
  return isManifest(path) || path.endsWith(".rs");
}

/** `now`, with its test parts as they are in `before`. It is `now` itself if they are the same. */
export function withOriginalParts(path: string, before: string, now: string, keptScripts = new Set<string>()): string {
  if (isEnvironmentFile(path)) return withOriginalVariables(before, now);
  const name = manifestNameOf(path);
  return name ? PUT_BACK[name](before, now, keptScripts) : withOriginalTestBlocks(before, now);
}
