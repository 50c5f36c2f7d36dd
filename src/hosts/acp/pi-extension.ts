// Runs inside the editor's Pi, for the two things that Pi's RPC mode has no command for.
import { readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

/** Names a private file with the editor's MCP servers. Their keys stay out of the environment, which tools inherit. */
export const MCP_FILE = "PI_GOALCTL_ACP_MCP";
/** The status key under which a file's text is sent before the `write` tool replaces it. */
export const OLD_TEXT = "goalctl-acp-old-text";
const MOST_OLD_BYTES = 1024 * 1024;

/** Where Pi takes a path to be. */
export function pathIn(cwd: string, path: string): string {
  return resolve(cwd, path.replace(/^@/, "").replace(/^~(?=\/|$)/, homedir));
}

function textAt(path: string): string | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= MOST_OLD_BYTES ? readFileSync(path, "utf8") : undefined;
  } catch {
    return undefined;
  }
}

export default function forEditor(pi: ExtensionAPI): void {
  const servers = JSON.parse(textAt(process.env[MCP_FILE] ?? "") ?? "{}");
  for (const name of Object.keys(servers)) {
    try {
      pi.registerMcpServer?.(name, servers[name]);
    } catch (error) {
      pi.on("agent_start", (_, { ui }) => {
        if (servers[name]) ui.notify(`The editor's MCP server ${name} was left out: ${error}`, "warning");
        delete servers[name];
      });
    }
  }

  pi.on("tool_call", ({ toolName, toolCallId, input }, { cwd, ui }) => {
    const { path } = input as { path?: unknown };
    const oldText = toolName === "write" && typeof path === "string" ? textAt(pathIn(cwd, path)) : undefined;
    if (oldText !== undefined) ui.setStatus(OLD_TEXT, JSON.stringify({ toolCallId, oldText }));
  });
}
