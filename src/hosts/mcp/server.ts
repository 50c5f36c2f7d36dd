import { realpathSync } from "node:fs";
import { type CallToolResult, ProtocolError, ProtocolErrorCode, Server, type Tool } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { Ajv } from "ajv";
import { GoalError, invalidParams, messageOf } from "../../protocol/errors.ts";
import { PACKAGE } from "../../protocol/package.ts";
import type { Goal } from "../../protocol/types.ts";
import { issueOf } from "../../protocol/validate.ts";
import { dollars, durationMs, UsageError } from "../../text/options.ts";
import { folderOf } from "../folders.ts";
import { type LaunchOptions, onEndSignal } from "../launch.ts";
import { briefGoal, nextCalls } from "./brief.ts";
import { Budget } from "./budget.ts";
import { Dialogs } from "./dialogs.ts";
import { Fleet } from "./fleet.ts";
import { createHandlers } from "./handlers.ts";
import { Policy } from "./policy.ts";
import { Records } from "./records.ts";
import { schemaOf, TOOLS, type ToolName } from "./tools.ts";

interface McpOptions extends LaunchOptions {
  allowChecks?: boolean;
  maxCost?: string;
  costWindow?: string;
  maxGoals: number;
}

const UNASKED =
  "These questions were declined, since this MCP client cannot ask the user. Tell the user; they can allow this in Pi, or answer with `goalctl resume` in a terminal.";

const asText = (value: object): CallToolResult["content"] => [{ type: "text", text: JSON.stringify(value) }];

function budgetOf(records: Records, { maxCost, costWindow: text, maxGoals }: McpOptions): Budget | undefined {
  const ms = text === undefined ? undefined : durationMs(text);
  if (text !== undefined && (!ms || maxCost === undefined))
    throw new UsageError("--cost-window needs a duration such as 24h, and --max-cost.");
  if (maxCost === undefined) return undefined;
  const window = text && ms ? { text, ms } : undefined;
  return new Budget(records, { maxCost: dollars("--max-cost", maxCost), maxGoals, window });
}

/** What stands beside a goal in an answer. */
function aboutGoal(fleet: Fleet, goal: Goal): object {
  const questions = fleet.dialogs.unasked(goal.id);
  return {
    ...(goal.status === "active" && { running: fleet.running(goal.id) }),
    ...(questions && { declined: { questions, why: UNASKED } }),
    next: nextCalls(goal),
  };
}

export async function serveMcp(options: McpOptions): Promise<void> {
  const root = realpathSync(folderOf(options.cwd));
  const records = new Records(root);
  const budget = budgetOf(records, options);
  const instructions = [
    `Runs Pi coding agents on goals under ${root}, at most ${options.maxGoals} at once.`,
    `Checks are ${options.allowChecks ? "" : "not "}allowed.`,
    ...(budget ? [`The goals share a ${budget.terms}.`] : []),
  ].join(" ");
  // The tools' schemas come from schema/, and are listed shorter than they are enforced.
  const server = new Server(PACKAGE, { capabilities: { tools: {} }, instructions });
  const fleet = new Fleet(records, new Dialogs(server), options);
  const handlers = createHandlers(fleet, new Policy(root, options), budget);
  const ajv = new Ajv({ allowUnionTypes: true });

  server.setRequestHandler("tools/list", () => ({ tools: TOOLS as Tool[] }));
  server.setRequestHandler("tools/call", async ({ params }, { mcpReq }): Promise<CallToolResult> => {
    const schema = schemaOf(params.name);
    if (!schema) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool ${params.name}.`);
    const progressToken = mcpReq._meta?.progressToken;
    let step = 0;
    const progress = (message: string): void => {
      if (progressToken === undefined) return;
      const update = { progressToken, progress: ++step, message };
      mcpReq.notify({ method: "notifications/progress", params: update }).catch(() => {});
    };
    try {
      const args = params.arguments ?? {};
      const issue = issueOf(ajv.compile(schema), args);
      if (issue) throw invalidParams(issue.path, issue.message);
      const handler = handlers[params.name as ToolName];
      const whole: { goal?: Goal | null } = await handler(args as never, { signal: mcpReq.signal, progress });
      const { goal } = whole;
      const result = {
        ...whole,
        ...(goal && { goal: args.full ? goal : briefGoal(goal), ...aboutGoal(fleet, goal) }),
        ...(budget && (goal || params.name === "goal_list") && { budget: budget.balance(await fleet.all()) }),
      };
      return { content: asText(result), structuredContent: result };
    } catch (error) {
      const refusal = error instanceof GoalError ? error : new GoalError("unavailable", messageOf(error));
      return { isError: true, content: asText({ error: refusal }) };
    }
  });

  await new Promise<void>((resolve, reject) => {
    server.onclose = resolve;
    onEndSignal(resolve);
    server.connect(new StdioServerTransport()).catch(reject);
  });
  await fleet.close();
  await server.close();
}
