import { bash } from "pi-goalctl/testing";
import { describe, expect, test } from "vitest";
import { DONE, eventually, FINISH, record, SETUPS, testPi } from "../support/kit.ts";

describe.each(SETUPS)("Pi $pi.version, $mode", ({ pi, mode, role }) => {
  test("progress names the command that runs, and since when", async () => {
    const waiting = "until test -f go\ndo sleep 0.05; done";
    const kit = await testPi({ pi, script: { [role]: [bash(waiting), ...FINISH] } });
    const seen = record(kit.client);
    await kit.client.create({ ...DONE, mode });
    const running = await eventually(
      () => seen.of("goal/progress").find(({ running }) => running?.kind === "tool").running,
    );
    expect(running.text).toBe("until test -f go do sleep 0.05; done");
    expect(Date.now() - Date.parse(running.since)).toBeLessThan(20_000);
    kit.write("go", "");
    expect((await kit.client.wait()).goal.status).toBe("complete");
  });
});
