// `goalctl list --all` among 1,000 past goals, against a command that does nothing.
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { goalctlHome } from "../src/os/paths.ts";
import { packagePath } from "../src/protocol/package.ts";
import type { StoredRow } from "../src/store/rows.ts";
import { ENDLESS, goalPi, inTurns, inWorkspace, ratio, timed } from "./measure.ts";

const GOALS = 1000;
const ROUNDS = 15;

/** Makes the one goal in `folder` into many, an hour apart. */
function multiply(folder: string): void {
  const [name = ""] = readdirSync(folder);
  const row: StoredRow = JSON.parse(readFileSync(join(folder, name, "row.json"), "utf8"));
  for (let index = 1; index < GOALS; index++) {
    const id = randomUUID();
    const createdAt = new Date(Date.parse(row.shown.createdAt) - index * 3_600_000);
    const copy = join(folder, `${createdAt.getTime()}-${id.slice(0, 8)}`);
    const shown = { ...row.shown, id, createdAt: createdAt.toISOString() };
    cpSync(join(folder, name), copy, { recursive: true });
    writeFileSync(join(copy, "row.json"), JSON.stringify({ ...row, key: id.slice(0, 8), shown }));
  }
}

export function listing(): Promise<void> {
  return inWorkspace({ git: true }, async (space) => {
    const client = await goalPi(space);
    await client.create({ ...ENDLESS, start: false });
    await client.close();
    multiply(join(goalctlHome(space.env), "goals"));
    const goalctl = (...args: string[]): string =>
      execFileSync(process.execPath, [packagePath("bin/goalctl.js"), ...args], { ...space, encoding: "utf8" });
    const listed = goalctl("list", "--all").trim().split("\n").length - 1;
    if (listed !== GOALS) throw new Error(`goalctl listed ${listed} of ${GOALS} goals.`);
    const [list = 0, version = 0] = await inTurns(
      ROUNDS,
      () => timed(() => goalctl("list", "--all")),
      () => timed(() => goalctl("--version")),
    );
    ratio("`goalctl list --all` with 1,000 past goals, over `goalctl --version`", list, version, 2);
  });
}
