// @ts-nocheck
import { start } from "../clients/typescript/index.ts";
import { forAttempts, inTurns, inWorkspace, oneCallOneReply, timed } from "./measure.ts";

await inWorkspace({ script: { main: oneCallOneReply } }, async (space) => {
  const [node, ...rest] = space.pi.command;
  const pi = await start({
    command: [
      node,
      ...(process.env.P ? ["--cpu-prof", "--cpu-prof-interval=200", "--cpu-prof-dir=/tmp/try/prof"] : []),
      ...rest,
    ],
    loadExtension: true,
    cwd: space.cwd,
    env: space.env,
  });
  await pi.run(forAttempts(1));
  console.log(JSON.stringify(await pi.get()).length, JSON.stringify(await pi.pi.request({ type: "get_state" })).length);
  for (let i = 0; i < 4; i++) {
    const r = await inTurns(
      3000,
      () => timed(() => pi.get()),
      () => timed(() => pi.pi.request({ type: "get_state" })),
    );
    console.log(r, r[0] / r[1]);
  }
  await pi.close();
});
