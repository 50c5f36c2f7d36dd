// Puts one session's controller together from the real Pi, git, files and processes.
import { delimiter, join } from "node:path";
import { lazy } from "../async/lazy.ts";
import { chatObserverOf } from "../controller/chat-observer.ts";
import { Engine } from "../controller/engine.ts";
import type { Runner } from "../controller/ports/agents.ts";
import { uncancellable } from "../controller/ports/workspace.ts";
import { subagentObserverOf } from "../controller/subagent-observer.ts";
import { logBug } from "../os/bug-log.ts";
import { folderOfSession } from "../os/paths.ts";
import { sweep } from "../os/processes.ts";
import { PiAgent } from "../pi/agent.ts";
import {
  agentDir,
  type ExtensionAPI,
  type ExtensionContext,
  PI_VERSION,
  type PiSettings,
  projectTrust,
  shellCommand,
} from "../pi/api.ts";
import { DialogDesk } from "../pi/dialogs.ts";
import { modelInfo, reportSpend } from "../pi/models.ts";
import { assertPiCanRun } from "../pi/readiness.ts";
import { goalSettings, turnCap, workerTemplate } from "../pi/settings.ts";
import type { Endpoint } from "../rpc/endpoint.ts";
import { diskFolder, memoryFolder } from "../store/folder.ts";
import { ProjectHistory } from "../store/history.ts";
import { Journal } from "../store/journal.ts";
import type { Controller } from "../ui/context.ts";
import { SubagentTracker } from "../workers/subagents/tracker.ts";
import { workspacePorts } from "../workspace/index.ts";
import { lazyMethods } from "./lazy-methods.ts";
import { followSessionTree, inheritGoal } from "./session-branches.ts";

export interface SessionController extends Controller {
  endpoint: Endpoint;
  subagents: SubagentTracker;
  dialogs: DialogDesk;
  close(): Promise<void>;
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
  const history = new ProjectHistory({ cwd, file, isTrusted: projectTrust(ctx) !== false });
  const store = new Journal(folder ? diskFolder(folder) : memoryFolder(), () => sessionManager.getLeafId(), history);
  const main = new PiAgent(pi, ctx, { mayRestart: true });
  const dialogs = new DialogDesk(ctx, () => main.asker);
  const settings = goalSettings(pi, raw);
  const engine = new Engine({
    cwd,
    store,
    main,
    runners: {
      pi: lazy<Required<Runner>>(async () => {
        const { ChildRunner } = await import("../workers/child-runner.ts");
        return new ChildRunner(pi, ctx, folder && join(folder, "workers"), dialogs);
      }),
      "pi-subagents": lazy(async () => {
        const { DelegateRunner } = await import("../workers/subagents/delegate-runner.ts");
        return new DelegateRunner(pi, dialogs);
      }),
    },
    history,
    ...workspacePorts(() => ({
      commandLine: (command) => shellCommand(raw, command),
      env: { ...process.env, PATH: [join(agentDir(), "bin"), process.env.PATH].join(delimiter) },
    })),
    model: (name) => modelInfo(ctx, name),
    settings: () => settings,
    workerTemplate: () => workerTemplate(cwd, settings.goal),
    reportSpend: (role, model, spend) => reportSpend(pi, role, model, spend),
    sweep,
    subagentSurvives: (id, pid) => subagents.survives(id, pid),
    assertPiCanRun: (needs) => assertPiCanRun(pi, needs),
    turnCap: () => turnCap(pi, ctx),
    logBug,
  });
  main.chatObserver = chatObserverOf(engine);
  const subagents: SubagentTracker = new SubagentTracker(pi, ctx, subagentObserverOf(engine));
  const info = { id: sessionManager.getSessionId(), file, cwd };
  const { call, endpoint, caughtUp } = lazyMethods(engine, { pi: { version: PI_VERSION }, session: info });
  followSessionTree(pi, ctx, { engine, store, session: info });

  try {
    if (folder) await inheritGoal(engine, ctx, folder, isFork);
    await engine.enqueue("readInTurn", () => {
      if (!engine.isReader) store.anchorIn((id) => sessionManager.getEntry(id) !== undefined);
    });
  } catch {
    // Locked or unreadable storage is each request's own answer.
  }

  const close = async (): Promise<void> => {
    try {
      await caughtUp();
      await engine.close();
    } finally {
      subagents.close();
      dialogs.close();
      main.dispose();
      for (const key of history.removeTemporaryFolders()) {
        // Outside git there are no snapshots to forget.
        await engine.ports.snapshots.forget(uncancellable(cwd), key).catch(() => {});
      }
    }
  };
  let closing: Promise<void> | undefined;
  return {
    info,
    engine,
    call,
    endpoint,
    subagents,
    dialogs,
    close() {
      closing ??= close();
      return closing;
    },
  };
}
