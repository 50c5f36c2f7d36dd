import { type DialogHandler, type GoalClient, start } from "../../clients/typescript/index.ts";
import { createWorkspace, type Workspace, type WorkspaceOptions } from "./workspace.ts";

export interface TestPiOptions extends WorkspaceOptions {
  /** Paths of more extensions to load. */
  extensions?: string[];
  /** Pi's own arguments. */
  args?: string[];
  onDialog?: DialogHandler;
}

export interface TestPi extends Workspace {
  /** Connected to the Pi that runs now. */
  client: GoalClient;
  /** Ends Pi with SIGKILL. */
  kill(): Promise<void>;
  /** Quits Pi if it still runs, and starts it again on the same session. */
  restart(): Promise<GoalClient>;
  /** Starts one more Pi in the same workspace. It is closed with the rest. */
  startAnother(args?: string[]): Promise<GoalClient>;
  [Symbol.asyncDispose](): Promise<void>;
}

/** Real Pi with this extension, in a throwaway workspace, on a scripted model. */
export async function startTestPi(options: TestPiOptions = {}): Promise<TestPi> {
  const workspace = await createWorkspace(options);
  const { cwd, env, pi, model } = workspace;
  const clients: GoalClient[] = [];
  const startAnother = async (more: string[] = []): Promise<GoalClient> => {
    const args = [...(options.extensions ?? []).flatMap((path) => ["-e", path]), ...(options.args ?? []), ...more];
    const client = await start({
      command: pi.command,
      loadExtension: true,
      args,
      cwd,
      env,
      onDialog: options.onDialog,
    });
    clients.push(client);
    return client;
  };
  const close = async (): Promise<void> => {
    await Promise.all(clients.map((client) => client.close()));
    await workspace.close();
  };
  // A script that runs out fails whatever the test is waiting for, at once.
  model.onFailure = ({ message }) => {
    for (const client of clients) {
      client.pi.end(message);
    }
  };

  const kit: TestPi = {
    ...workspace,
    client: await startAnother().catch(async (error: unknown) => {
      await close();
      throw error;
    }),
    startAnother,
    async kill() {
      if (kit.client.pid) process.kill(kit.client.pid, "SIGKILL");
      await kit.client.closed;
    },
    async restart() {
      const { file } = kit.client.info.session;
      await kit.client.close();
      kit.client = await startAnother(file ? ["--session", file] : []);
      return kit.client;
    },
    close,
    [Symbol.asyncDispose]: close,
  };
  return kit;
}
