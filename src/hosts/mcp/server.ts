import { realpathSync } from "node:fs";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import {
  CallToolRequestSchema,
  type CallToolResult,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
} from "@modelcontextprotocol/sdk/types.js";
import { Ajv } from "ajv";
import { GoalError, invalidParams, messageOf } from "../../protocol/errors.ts";
import { PACKAGE } from "../../protocol/package.ts";
import type { Goal } from "../../protocol/types.ts";
import { issueOf } from "../../protocol/validate.ts";
import { dollars } from "../../text/options.ts";
import { folderOf } from "../folders.ts";
import { type LaunchOptions, onEndSignal } from "../launch.ts";
import { briefGoal, nextCalls } from "./brief.ts";
import { Fleet } from "./fleet.ts";
import { createHandlers } from "./handlers.ts";
import { Policy } from "./policy.ts";
import { schemaOf, TOOLS, type ToolName } from "./tools.ts";

interface McpOptions extends LaunchOptions {
  allowChecks?: boolean;
  maxCost?: string;
  maxGoals: number;
}

const asText = (value: object): CallToolResult["content"] => [{ type: "text", text: JSON.stringify(value) }];

export async function serveMcp(options: McpOptions): Promise<void> {
  const root = realpathSync(folderOf(options.cwd));
  const maxCost = options.maxCost === undefined ? undefined : dollars("--max-cost", options.maxCost);
  const fleet = new Fleet(root, options);
  const handlers = createHandlers(fleet, new Policy(root, fleet, { ...options, maxCost }));
  const ajv = new Ajv({ allowUnionTypes: true });
  const instructions = `Runs Pi coding agents on goals under ${root}, at most ${options.maxGoals} at once. Checks are ${options.allowChecks ? "" : "not "}allowed.`;
  // The SDK's higher-level server takes only Zod schemas; these come from schema/.
  const server = new Server(PACKAGE, { capabilities: { tools: {} }, instructions });

  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: TOOLS }));
  server.setRequestHandler(
    CallToolRequestSchema,
    async ({ params }, { signal, sendNotification }): Promise<CallToolResult> => {
      const schema = schemaOf(params.name);
      if (!schema) throw new McpError(ErrorCode.InvalidParams, `There is no tool ${params.name}.`);
      const progressToken = params._meta?.progressToken;
      let step = 0;
      const progress = (message: string): void => {
        if (progressToken !== undefined)
          void sendNotification({
            method: "notifications/progress",
            params: { progressToken, progress: ++step, message },
          });
      };
      try {
        const args = params.arguments ?? {};
        const issue = issueOf(ajv.compile(schema), args);
        if (issue) throw invalidParams(issue.path, issue.message);
        const whole: { goal?: Goal | null } = await handlers[params.name as ToolName](args as never, {
          signal,
          progress,
        });
        const { goal } = whole;
        const result = goal && !args.full ? { ...whole, goal: briefGoal(goal), next: nextCalls(goal) } : whole;
        return { content: asText(result), structuredContent: { ...result } };
      } catch (error) {
        const refusal = error instanceof GoalError ? error : new GoalError("unavailable", messageOf(error));
        return { isError: true, content: asText({ error: refusal }) };
      }
    },
  );

  await server.connect(new StdioServerTransport());
  await new Promise<void>((resolve) => {
    process.stdin.on("end", resolve);
    process.stdout.on("error", () => resolve());
    onEndSignal(resolve);
  });
  await fleet.close();
  await server.close();
}
