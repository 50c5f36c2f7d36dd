// What a parent agent pays for MCP, in bytes, and what an install brings, in packages.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { packagePath } from "../src/protocol/package.ts";
import type { Workspace } from "../src/testing/index.ts";
import { jsonBytes } from "../src/text/strings.ts";
import { ENDLESS, inWorkspace, target } from "./measure.ts";

async function mcpSizes({ cwd, env, pi }: Workspace): Promise<void> {
  const program = pi.command[1] ?? "";
  const args = [packagePath("bin/goalctl.js"), "mcp", "--allow-checks", "--max-cost", "20", "--pi", program];
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, cwd, env: env as Record<string, string> }),
  );
  try {
    target("MCP: bytes of `tools/list`", jsonBytes(await client.listTools()), 25_000);
    const criteria = [{ text: "The tests pass", check: "seq 5000; exit 1" }];
    await client.callTool({
      name: "goal_create",
      arguments: { ...ENDLESS, criteria, limits: { attempts: 3 }, id: "a" },
    });
    const answer = await client.callTool({ name: "goal_wait", arguments: { goalId: "a" } });
    if (answer.isError || (answer.structuredContent as { timedOut: boolean }).timedOut)
      throw new Error(`The goal did not stop: ${JSON.stringify(answer.content)}`);
    target("MCP: bytes of an answer about one failed goal, as text and as structured content", jsonBytes(answer), 3000);
  } finally {
    await client.close();
  }
}

/** Installs the packed package for real, since the lock file also has optional peers and other platforms' binaries. */
function installedPackages({ home }: Workspace): number {
  const folder = join(home, "install");
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), "{}");
  const npm = (...args: string[]): string =>
    execFileSync("npm", [...args, "--ignore-scripts", "--silent"], { cwd: folder, encoding: "utf8" }).trim();
  const tarball = npm("pack", packagePath(".")).split("\n").at(-1);
  npm("install", `./${tarball}`, "--no-audit", "--no-fund", "--prefer-offline");
  return Object.keys(JSON.parse(readFileSync(join(folder, "node_modules/.package-lock.json"), "utf8")).packages).length;
}

export function sizes(): Promise<void> {
  const main = (): string => "I could not make them pass. ".repeat(50);
  return inWorkspace({ git: true, script: { main } }, async (space) => {
    await mcpSizes(space);
    target("Packages that an install brings, this one included", installedPackages(space), 35);
  });
}
