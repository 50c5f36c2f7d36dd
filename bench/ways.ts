// Each way in, as a function that makes one call of the contract.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable, Writable } from "node:stream";
import { promisify } from "node:util";
import { client as acpClient, ndJsonStream } from "@agentclientprotocol/sdk";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { attach, connect, type GoalClient, type MethodName } from "../clients/typescript/index.ts";
import { idOf } from "../src/hosts/acp/session-files.ts";
import { packagePath } from "../src/protocol/package.ts";
import type { Workspace } from "../src/testing/index.ts";
import { readLines } from "../src/text/lines.ts";
import { goalPi } from "./measure.ts";

export const GOAL_ID = "bench";
const GOALCTL = packagePath("bin/goalctl.js");

export interface Way {
  /** undefined where this way has no such call. */
  call(method: MethodName, params: Record<string, unknown>): Promise<{ more?: boolean }> | undefined;
  /** Writes the HTML report. */
  report?(): Promise<unknown>;
  close(): Promise<unknown>;
}

function overClient(client: GoalClient, ...others: { close(): Promise<unknown> }[]): Way {
  return {
    call: (method, params) => client.request(method, params) as Promise<object>,
    close: () => Promise.all([client, ...others].map((open) => open.close())),
  };
}

export async function mcp({ cwd, env, pi }: Workspace): Promise<Way> {
  const client = new Client({ name: "bench", version: "1" });
  const args = [GOALCTL, "mcp", "--allow-checks", "--pi", pi.command[1] ?? ""];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, cwd, env: env as Record<string, string> }),
  );
  const use = async (method: MethodName, { replace: _, ...params }: Record<string, unknown>): Promise<object> => {
    const result = await client.callTool({
      name: method.replace("/", "_"),
      arguments: method === "goal/create" ? params : { ...params, goalId: GOAL_ID },
    });
    if (result.isError) throw new Error(JSON.stringify(result.content));
    return result.structuredContent ?? {};
  };
  return {
    call: (method, params) => (method === "goal/events" ? undefined : use(method, params)),
    close: () => client.close(),
  };
}

/** As in an editor, where a user types commands. */
async function acp({ cwd, env, pi }: Workspace, file: string): Promise<Way> {
  const args = [GOALCTL, "acp", "--pi", pi.command[1] ?? ""];
  const child = spawn(process.execPath, args, { cwd, env, stdio: ["pipe", "pipe", "inherit"] });
  const { agent } = acpClient()
    .onNotification("session/update", () => {})
    .connect(ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout) as ReadableStream<Uint8Array>));
  const sessionId = idOf(file);
  await agent.request("initialize", { protocolVersion: 1, clientCapabilities: {} });
  await agent.request("session/resume", { sessionId, cwd, mcpServers: [] });
  return {
    call(method, params) {
      const commands: Partial<Record<MethodName, string>> = {
        "goal/get": "status",
        "goal/diff": "diff",
        "goal/attempts": "log",
        "goal/rollback": `rollback ${params.to}`,
        "goal/steer": `steer ${params.message}`,
        // Its turn lasts until the goal stops.
        "goal/resume": "resume",
        "goal/wait": "status",
      };
      if (!commands[method]) return undefined;
      const prompt = [{ type: "text" as const, text: `/goal ${commands[method]}` }];
      return agent.request("session/prompt", { sessionId, prompt }).then(() => ({}));
    },
    async close() {
      child.stdin.end();
      await once(child, "exit");
    },
  };
}

/** `file` is the session to open. */
export const WAYS: Record<string, (space: Workspace, file: string) => Promise<Way>> = {
  channel: async (space, file) => overClient(await goalPi(space, "--session", file)),

  async serve({ cwd, env, pi }, file) {
    const child = spawn(process.execPath, [GOALCTL, "serve", "--pi", pi.command[1] ?? "", "--", "--session", file], {
      cwd,
      env,
    });
    const exited = once(child, "exit");
    return overClient(await connect({ input: child.stdin, output: child.stdout }), { close: () => exited });
  },

  async socket(space, file) {
    const pi = await goalPi(space, "--session", file, "--goal-socket");
    return overClient(await attach(space), pi);
  },

  async Python(space, file) {
    const pi = await goalPi(space, "--session", file, "--goal-socket");
    const env = { ...space.env, PYTHONPATH: packagePath("clients/python/src") };
    const child = spawn("python3", [packagePath("bench/python_way.py")], {
      cwd: space.cwd,
      env,
      stdio: ["pipe", "pipe", "inherit"],
    });
    readLines(child.stdout, (line) => child.emit("answer", JSON.parse(line)));
    // The first line says that it has attached.
    await once(child, "answer");
    return {
      async call(method, params) {
        child.stdin.write(`${JSON.stringify([method, params])}\n`);
        return (await once(child, "answer"))[0];
      },
      async close() {
        child.stdin.end();
        await once(child, "exit");
        await pi.close();
      },
    };
  },

  MCP: mcp,

  ACP: acp,

  async goalctl(space, file) {
    const pi = await goalPi(space, "--session", file, "--goal-socket");
    const specFile = join(space.home, "goal.json");
    const run = (...args: string[]): Promise<object> =>
      promisify(execFile)(process.execPath, [GOALCTL, ...args, "--json"], {
        cwd: space.cwd,
        env: space.env,
        maxBuffer: Infinity,
      }).catch((error) => {
        if (error.code !== 4) throw error;
        return {};
      });
    return {
      report: () => run("report", "--out", join(space.home, "report.html")),
      call(method, { replace: _, start: __, ...params }) {
        // `goalctl queue` has a queue of its own, in a Pi of its own.
        if (method === "goal/enqueue") return undefined;
        writeFileSync(specFile, JSON.stringify({ objective: "Measure", ...params }));
        const commands: Partial<Record<MethodName, string[]>> = {
          "goal/get": ["status"],
          "goal/create": ["create", "--replace", "--file", specFile],
          "goal/update": ["update", "--file", specFile],
          "goal/steer": ["steer", String(params.message)],
          "goal/events": ["watch", "--after", "0"],
          "goal/attempts": ["log"],
          "goal/rollback": ["rollback", GOAL_ID, String(params.to)],
          "worker/status": ["workers"],
        };
        return run(...(commands[method] ?? [method.slice("goal/".length)]));
      },
      close: () => pi.close(),
    };
  },
};
