// The baselines that are extensions, and two probes. Each is switched on by its command.
import { randomUUID } from "node:crypto";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function baselines(pi: ExtensionAPI): void {
  const goOn = (): void => pi.sendUserMessage("Continue.", { deliverAs: "followUp" });
  // Starts a new run once Pi is idle, as anything that verifies in between must.
  pi.registerCommand("continue-when-idle", {
    async handler(check) {
      pi.on("agent_settled", check ? () => pi.exec("bash", ["-c", check]).then(goOn) : goOn);
      goOn();
    },
  });
  // Queues a follow-up, so that Pi's run never ends.
  pi.registerCommand("continue-in-run", {
    async handler() {
      pi.on("agent_end", goOn);
      goOn();
    },
  });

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

  // Reports, at each request that opens an attempt, the time between Pi's events since the last reply began.
  pi.registerCommand("phases", {
    async handler(_, { ui }) {
      let times: number[] = [];
      const mark = (): void => void times.push(performance.now());
      pi.on("message_start", ({ message }) => {
        if (message.role === "assistant") times = [performance.now()];
      });
      pi.on("agent_settled", mark);
      pi.on("before_agent_start", mark);
      pi.on("before_provider_request", () => {
        mark();
        if (times.length === 4)
          ui.setStatus("phases", JSON.stringify(times.slice(1).map((time, index) => time - (times[index] ?? 0))));
      });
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
