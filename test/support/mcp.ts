// A parent agent on the SDK's client, with `goalctl mcp` as its server.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { onTestFinished } from "vitest";
import { withGoalctl } from "./kit.ts";

/** With `space.person`, the client has elicitation, and that answers it. `space.goalctl` replaces the checkout's. */
export async function mcp(space, ...options) {
  const [command, ...args] = space.goalctl ?? withGoalctl(space);
  const client = new Client({ name: "test", version: "1" }, { capabilities: space.person ? { elicitation: {} } : {} });
  if (space.person) client.setRequestHandler(ElicitRequestSchema, ({ params }) => space.person(params));
  await client.connect(
    new StdioClientTransport({ command, args: [...args, "mcp", ...options], cwd: space.cwd, env: space.env }),
  );
  onTestFinished(() => client.close());
  const { tools } = await client.listTools();
  const call = async (name, args = {}, more = undefined) => {
    const { structuredContent, content } = await client.callTool({ name, arguments: args }, undefined, more);
    return structuredContent ?? JSON.parse(content[0].text);
  };
  return { client, tools, call };
}
