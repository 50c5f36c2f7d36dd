// The baseline of pi-subagents, and a probe of the heap. Each is switched on by its command.
import { randomUUID } from "node:crypto";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function baselines(pi: ExtensionAPI): void {
  pi.registerCommand("spawn-twice", {
    async handler() {
      const params = { agent: "delegate", task: "Say hello", model: "scripted/subagent", context: "fresh" };
      const spawn = (): void =>
        pi.events.emit("subagents:rpc:v1:request", { version: 1, requestId: randomUUID(), method: "spawn", params });
      const stop = pi.events.on("subagent:async-complete", () => {
        stop();
        spawn();
      });
      spawn();
    },
  });

  pi.registerCommand("heap", {
    async handler(_, ctx) {
      setFlagsFromString("--expose-gc");
      runInNewContext("gc")();
      ctx.ui.setStatus("heap", String(process.memoryUsage().heapUsed));
    },
  });
}
