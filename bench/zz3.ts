// @ts-nocheck
import { forAttempts, goalPi, inWorkspace, oneCallOneReply } from "./measure.ts";

await inWorkspace({ script: { worker: oneCallOneReply } }, async (space) => {
  for (let i = 0; i < 3; i++) {
    space.model.requests.length = 0;
    await using pi = await goalPi(space);
    const t = performance.now();
    const L = [];
    pi.onNotification((n) =>
      L.push(`${Math.round(performance.now() - t)} ${n.method} ${n.params.goal?.activity ?? ""}`),
    );
    await pi.run(forAttempts(1, { mode: "worker" }));
    console.log(L.join("; "), "REQ", (await space.model.request("worker")).receivedAt - t);
  }
});
