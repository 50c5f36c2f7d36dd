import { start } from "pi-goalctl/client";
import { describe, expect, test } from "vitest";
import { choose, editor } from "../support/acp.ts";
import { tidyBackground } from "../support/background.ts";
import { eventually, fixture, has, PIS, workspace } from "../support/kit.ts";

const args = ["-e", fixture("ask-at-start")];

async function answerIn(space) {
  await eventually(() => expect(has(space, "yes") || has(space, "no")).toBe(true));
  return has(space, "yes") ? "yes" : "no";
}

describe.each(PIS)("a dialog that opens while Pi $version starts", (pi) => {
  test("is asked in the editor once the session is open", async () => {
    const space = await workspace({ pi });
    const agent = await editor(space, { args: ["--", ...args] });
    agent.onPermission = choose("Yes");
    const { sessionId } = await agent.newSession();
    expect(await answerIn(space)).toBe("yes");
    const opened = agent.messages.findIndex(({ result }) => result?.sessionId === sessionId);
    expect(agent.messages.findIndex(({ method }) => method === "session/request_permission")).toBeGreaterThan(opened);
  });

  test("waits for a background Pi's first client", async () => {
    const space = await workspace({ pi });
    tidyBackground(space);
    const { cwd, env } = space;
    const onDialog = () => ({ confirmed: true });
    await using _ = await start({ background: true, command: pi.command, args, cwd, env, onDialog });
    expect(await answerIn(space)).toBe("yes");
  });
});
