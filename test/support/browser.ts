// Headless Chromium, driven over the DevTools pipe.

import { spawn, spawnSync } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import { pathToFileURL } from "node:url";

export const isChromiumMissing = spawnSync("chromium", ["--version"]).status !== 0 && !process.env.REQUIRE_ALL;

const FLAGS = [
  "--headless",
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--remote-debugging-pipe",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

export async function startBrowser() {
  const folder = mkdtempSync(join(tmpdir(), "goalctl-browser-"));
  const child = spawn("chromium", [...FLAGS, `--user-data-dir=${join(folder, "profile")}`], {
    stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
  });
  await once(child, "spawn");
  const messages = new EventEmitter();
  let rest = "";
  (child.stdio[4] as Readable).setEncoding("utf8").on("data", (chunk) => {
    const records = (rest + chunk).split("\0");
    rest = records.pop() ?? "";
    for (const message of records.map((record) => JSON.parse(record))) {
      messages.emit(message.method ?? String(message.id), message);
    }
  });
  let lastId = 0;
  let sessionId: string | undefined;
  const send = async (method: string, params = {}) => {
    const id = ++lastId;
    (child.stdio[3] as Writable).write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    const [{ result, error }] = await once(messages, String(id));
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  };
  const { targetId } = await send("Target.createTarget", { url: "about:blank" });
  ({ sessionId } = await send("Target.attachToTarget", { targetId, flatten: true }));
  await send("Page.enable");

  const evaluate = async (expression: string) => {
    const answer = await send("Runtime.evaluate", { expression, returnByValue: true, awaitPromise: true });
    if (answer.exceptionDetails) throw new Error(answer.result.description);
    return answer.result.value;
  };
  return {
    evaluate,
    /** The text of each element that matches, folded or not. */
    texts: (selector: string): Promise<string[]> =>
      evaluate(`[...document.querySelectorAll(${JSON.stringify(selector)})].map((each) => each.textContent)`),
    async open(page: string, { width = 1000, scheme = "light", media = "screen" } = {}) {
      const file = join(folder, `${lastId}.html`);
      writeFileSync(file, page);
      await send("Emulation.setDeviceMetricsOverride", { width, height: 800, deviceScaleFactor: 1, mobile: false });
      await send("Emulation.setEmulatedMedia", { media, features: [{ name: "prefers-color-scheme", value: scheme }] });
      await Promise.all([once(messages, "Page.loadEventFired"), send("Page.navigate", { url: pathToFileURL(file) })]);
    },
    async close() {
      child.kill();
      await once(child, "close");
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
