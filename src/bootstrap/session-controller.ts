// Puts one session's controller together from the real Pi, git, files and processes.
import { cpSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, delimiter, join, resolve } from "node:path";
import { chatObserverOf, subagentObserverOf } from "../controller/chat-observer.ts";
import { Engine } from "../controller/engine.ts";
import { createCall } from "../controller/methods/index.ts";
import type { ModelInfo, Ports } from "../controller/ports/index.ts";
import { folderOfSession } from "../os/paths.ts";
import { sweep } from "../os/processes.ts";
import { PiAgent } from "../pi/agent.ts";
import {
  agentDir,
  type ExtensionAPI,
  type ExtensionContext,
  isHeadless,
  PI_VERSION,
  type PiSettings,
  shellCommand,
} from "../pi/api.ts";
import { currentBranch } from "../pi/session-tree.ts";
import { goalSettings, numberFlag } from "../pi/settings.ts";
import { GoalError, messageOf } from "../protocol/errors.ts";
import type { Call, GoalSettings, Session } from "../protocol/types.ts";
import { createEndpoint, type Endpoint } from "../rpc/endpoint.ts";
import { diskFolder, memoryFolder } from "../store/folder.ts";
import { Journal } from "../store/journal.ts";
import { ChildRunner } from "../workers/child-runner.ts";
import { DelegateRunner } from "../workers/subagents/delegate-runner.ts";
import { SubagentTracker } from "../workers/subagents/tracker.ts";
import { projectChecks } from "../workspace/checks/project-checks.ts";
import { runChecks } from "../workspace/checks/run.ts";
import { files } from "../workspace/fingerprints.ts";
import { git } from "../workspace/git/index.ts";
import { backlogs } from "../workspace/task-files/backlog-files.ts";

const HEADLESS_TURNS = 50;

export interface SessionController {
  info: Session;
  engine: Engine;
  call: Call;
  endpoint: Endpoint;
  subagents: SubagentTracker;
  close(): Promise<void>;
}

function modelInfo(ctx: ExtensionContext, name: string | undefined): ModelInfo | undefined {
  const [provider = "", ...id] = name?.split("/") ?? [];
  const isSessions = name === undefined || name === `${ctx.model?.provider}/${ctx.model?.id}`;
  const model = isSessions ? ctx.model : ctx.modelRegistry.find(provider, id.join("/"));
  if (!model || !ctx.modelRegistry.hasConfiguredAuth(model)) return undefined;
  const hasPrices = model.cost.input > 0 || model.cost.output > 0;
  return { name: `${model.provider}/${model.id}`, contextWindow: model.contextWindow, hasPrices };
}

function workerTemplate(cwd: string, settings: GoalSettings | undefined): string | undefined {
  if (!settings?.workerPrompt) return undefined;
  try {
    const bytes = readFileSync(resolve(cwd, settings.workerPrompt.replace(/^~(?=\/)/, homedir)));
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).trim();
  } catch (error) {
    throw new GoalError("unavailable", `Bad setting goal.workerPrompt: ${messageOf(error)}.`);
  }
}

/** A fork starts with the goal as it stood at the point that it was made from. */
async function inheritGoal(engine: Engine, ctx: ExtensionContext, folder: string, isFork: boolean): Promise<void> {
  const header = ctx.sessionManager.getHeader();
  if (!header?.parentSession || engine.ports.store.exists()) return;
  const source = folderOfSession(header.parentSession);
  const past = new Journal(diskFolder(source), () => null).goalOn(
    currentBranch(ctx, Date.parse(header.timestamp), isFork),
  );
  if (!past) return;
  const isKeptFile = (path: string): boolean => path === source || /^[\da-f]+-/.test(basename(path));
  cpSync(source, folder, { recursive: true, filter: isKeptFile });
  await engine.moveTo(past);
}

export async function openSession(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  raw: PiSettings,
  isFork: boolean,
): Promise<SessionController> {
  const { cwd, sessionManager } = ctx;
  const file = sessionManager.getSessionFile() ?? null;
  const folder = file && folderOfSession(file);
  const store = new Journal(folder ? diskFolder(folder) : memoryFolder(), () => sessionManager.getLeafId());
  const main = new PiAgent(pi, ctx, { mayRestart: true });
  const runners: Ports["runners"] = {
    pi: new ChildRunner(pi, ctx, folder && join(folder, "workers")),
    "pi-subagents": new DelegateRunner(pi),
  };
  const settings = goalSettings(pi, raw);
  const engine = new Engine({
    cwd,
    store,
    main,
    runners,
    files,
    git,
    backlogs,
    runChecks(workspace, criteria, signal) {
      const env = { ...process.env, PATH: [join(agentDir(), "bin"), process.env.PATH].join(delimiter) };
      return runChecks({ commandLine: (command) => shellCommand(raw, command), env }, workspace, criteria, signal);
    },
    projectChecks,
    model: (name) => modelInfo(ctx, name),
    settings: () => settings,
    workerTemplate: () => workerTemplate(cwd, settings.goal),
    reportSpend(role, name, spend) {
      const [provider = "", ...id] = name.split("/");
      const totalTokens = spend.input + spend.output + spend.cacheRead + spend.cacheWrite;
      if (totalTokens > 0)
        pi.appendUsage?.({ kind: "goal", note: role, provider, model: id.join("/"), usage: { ...spend, totalTokens } });
    },
    sweep,
    subagentSurvives: (id, pid) => subagents.survives(id, pid),
    turnCap: () => (isHeadless(ctx) ? (numberFlag(pi, "goal-max-turns", "whole number") ?? HEADLESS_TURNS) : Infinity),
  });
  main.chatObserver = chatObserverOf(engine);
  const subagents: SubagentTracker = new SubagentTracker(pi, ctx, subagentObserverOf(engine));
  const info = { id: sessionManager.getSessionId(), file, cwd };
  const call = createCall(engine, { pi: { version: PI_VERSION }, session: info });

  pi.on("tool_call", ({ toolName, input }) => {
    const hasWorker = [...engine.workers.running.values()].some(({ owner }) => owner === "worker");
    const launches = toolName === "subagent" && (!("action" in input) || input.action === "resume");
    return hasWorker && launches
      ? { block: true, reason: "The goal's worker is running. Launch no other until it has ended." }
      : undefined;
  });
  pi.on("session_tree", async () => {
    // Looked up first: stopping the goal writes a record at the new point.
    const past = store.exists() && !engine.isReader ? store.goalOn(currentBranch(ctx, Date.now(), true)) : undefined;
    if (past !== undefined) await engine.moveTo(past);
    engine.ledger.announce({
      method: "session/changed",
      params: { session: info, goal: engine.ledger.view(), seq: engine.ledger.seq },
    });
  });

  try {
    if (folder) await inheritGoal(engine, ctx, folder, isFork);
    await engine.enqueue("write", () => store.anchorIn((id) => sessionManager.getEntry(id) !== undefined));
  } catch {
    // Locked or unreadable storage is each request's own answer.
  }

  let closing: Promise<void> | undefined;
  return {
    info,
    engine,
    call,
    endpoint: createEndpoint(call),
    subagents,
    close() {
      closing ??= engine.close().finally(() => {
        subagents.close();
        main.dispose();
      });
      return closing;
    },
  };
}
