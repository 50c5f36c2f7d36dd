import { PassThrough } from "node:stream";
import { expect, onTestFinished, test } from "vitest";
import { CancellationTokenSource, createMessageConnection } from "vscode-jsonrpc/node";
import { DONE, eventually, FINISH, fixture, launch, refusal, withGoalctl, workspace } from "../support/kit.ts";

test("stock vscode-jsonrpc drives goalctl serve, cancels a wait, and has a dialog withdrawn", async () => {
  const space = await workspace({ script: { main: [FINISH[0], ...FINISH] } });
  const { child, done } = launch(space, [...withGoalctl(space), "serve", "--", "-e", fixture("ask-first")]);
  // The kit has made the output text, and the library reads bytes.
  const output = child.stdout.pipe(new PassThrough());
  const connection = createMessageConnection(output, child.stdin);
  onTestFinished(() => connection.dispose());
  const [dialogs, kinds] = [[], []];
  connection.onRequest("ui/dialog", (_, token) => new Promise((answer) => dialogs.push({ token, answer })));
  connection.onNotification("goal/activity", ({ kind }) => kinds.push(kind));
  connection.listen();

  await connection.sendRequest("initialize", { activity: true });
  const { goal } = await connection.sendRequest("goal/create", { ...DONE, objective: "Größe 🎯" });
  expect(goal.objective).toBe("Größe 🎯");
  const source = new CancellationTokenSource();
  const waiting = refusal(connection.sendRequest("goal/wait", {}, source.token));
  await eventually(() => expect(dialogs).toHaveLength(1));
  source.cancel();
  expect((await waiting).code).toBe(-32800);

  await connection.sendRequest("goal/pause");
  await eventually(() => expect(dialogs[0].token.isCancellationRequested).toBe(true));
  await connection.sendRequest("goal/resume");
  await eventually(() => dialogs[1].answer({ confirmed: true }));
  expect((await connection.sendRequest("goal/wait")).goal.status).toBe("complete");
  expect(kinds).toContain("tool_end");
  child.stdin.end();
  expect((await done).code).toBe(0);
});
