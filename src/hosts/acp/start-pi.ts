import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { McpServer } from "@agentclientprotocol/sdk";
import { type DialogHandler, type GoalClient, start } from "../../../clients/typescript/index.ts";
import { packagePath } from "../../protocol/package.ts";
import { type LaunchOptions, programOf } from "../launch.ts";
import { MCP_FILE } from "./pi-extension.ts";

export interface PiOptions extends LaunchOptions {
  cwd: string;
  mcpServers: McpServer[];
  /** The session to open. */
  file: string | undefined;
}

export const isOldLine = ({ info }: GoalClient): boolean => info.pi.version.startsWith("0.");

const isSse = (server: McpServer): boolean => "type" in server && server.type === "sse";

/** Pi would expand `$NAME` in these values, and run one that begins with `!`. */
function literal(pairs: { name: string; value: string }[]): Record<string, string> {
  return Object.fromEntries(pairs.map(({ name, value }) => [name, value.replace(/^!|\$/g, "$$$&")]));
}

/** In the shape of Pi's mcp.json. */
function mcpConfig(servers: McpServer[]): object {
  const entries = servers.map((server) => {
    const address =
      "url" in server
        ? { url: server.url, headers: literal(server.headers) }
        : { command: server.command, args: server.args, env: literal(server.env) };
    return [server.name.replace(/[^\w-]/g, "_"), { ...address, exposure: "direct" }];
  });
  return Object.fromEntries(entries);
}

/** What to tell the person of the servers that this Pi cannot take. */
export function describeUnusedServers(client: GoalClient, servers: McpServer[]): string {
  const names = (isOldLine(client) ? servers : servers.filter(isSse)).map(({ name }) => name).join(", ");
  const why = isOldLine(client) ? `Pi ${client.info.pi.version} has no MCP` : "Pi has no MCP over SSE";
  return names && `${why}, so it does not use the editor's servers: ${names}.`;
}

/** Some editors kill their agent outright, so a shell that waits on a pipe from this process removes the file. */
function privateFile(text: string): { path: string; remove(): void } {
  const path = join(tmpdir(), `goalctl-acp-${randomUUID()}.json`);
  writeFileSync(path, text, { mode: 0o600, flag: "wx" });
  const { stdin } = spawn("/bin/sh", ["-c", 'read _; rm -f "$0"', path], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  return { path, remove: () => void stdin.destroy() };
}

export async function startPi(
  { pi, model, piArgs, cwd, mcpServers, file }: PiOptions,
  onDialog: DialogHandler,
  signal: AbortSignal,
): Promise<GoalClient> {
  const servers = mcpServers.filter((server) => !isSse(server));
  const mcpFile = servers.length > 0 ? privateFile(JSON.stringify(mcpConfig(servers))) : undefined;
  // A stored session keeps the model that was chosen for it.
  const session = file ? ["--session", file] : model ? ["--model", model] : [];
  try {
    const client = await start({
      command: [programOf(pi)],
      loadExtension: true,
      args: ["-e", packagePath("src/hosts/acp/pi-extension.ts"), ...session, ...piArgs],
      cwd,
      env: { ...process.env, [MCP_FILE]: mcpFile?.path },
      detached: true,
      activity: true,
      onDialog,
      signal,
    });
    void client.closed.then(mcpFile?.remove);
    return client;
  } catch (error) {
    mcpFile?.remove();
    throw error;
  }
}
