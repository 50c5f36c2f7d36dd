import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { root } from "../support/kit.ts";

test("the import check names each import that a folder may not have", () => {
  const folder = mkdtempSync(join(tmpdir(), "layers-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const refused = {
    "src/goal/a.ts": 'import { modeOf } from "../controller/modes/index.ts";',
    "src/controller/b.ts": 'import {\n  readFile,\n} from "node:fs/promises";',
    "src/controller/runs/c.ts": 'import type { Engine } from "../engine.ts";',
    "src/hosts/cli/d.ts": 'const journal = await import("../../store/journal.ts");',
    "src/new-folder/e.ts": "",
    "clients/typescript/f.ts": 'export * from "../../src/pi/api.ts";',
  };
  const allowed = {
    "src/controller/runs/g.ts": 'import type { Step } from "../step.ts";\nexport const a = "node:fs";',
  };
  for (const [path, text] of Object.entries({ ...refused, ...allowed })) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  const { status, stderr } = spawnSync(root("node_modules/.bin/tsx"), [root("scripts/check-imports.ts"), folder]);
  expect([
    status,
    String(stderr)
      .match(/^\S+\.ts/gm)
      .sort(),
  ]).toEqual([1, Object.keys(refused).sort()]);
});
