// The commands that act on a Pi that is already running.
import { attach, type Goal, type GoalClient } from "../../../clients/typescript/index.ts";
import { exitCodeOf } from "../../protocol/exit-codes.ts";
import { describeGoal, describeWorker, stateOf } from "../../text/describe.ts";
import { addedTo, durationMs, UsageError } from "../../text/options.ts";
import { stripControls } from "../../text/strings.ts";
import { folderOf } from "../folders.ts";
import { type Answer, printAnswer } from "./output.ts";
import { Progress } from "./progress.ts";
import { givenSpec, type SpecOptions, wholeSpec } from "./spec.ts";

interface RemoteOptions extends SpecOptions {
  json?: boolean;
  cwd?: string;
  socket?: string;
  after?: number;
  replace?: boolean;
  timeout?: string;
  stop?: boolean;
}

/** Reads its arguments first, so that a mistake in them is reported whether or not a Pi runs. */
type Action = (words: string[], options: RemoteOptions) => (client: GoalClient) => Promise<Answer>;

export const briefly = (result: { goal: Goal }): Answer => [
  result,
  `Goal ${stripControls(result.goal.id)}: ${stateOf(result.goal)}`,
];
const inFull = (result: { goal: Goal | null }): Answer => [result, describeGoal(result.goal)];

export const ACTIONS = {
  status: () => (client) => client.get().then(inFull),
  pause: () => (client) => client.pause().then(briefly),
  complete: () => (client) => client.complete().then(briefly),
  skip:
    ([taskId]) =>
    (client) =>
      client.skip({ taskId }).then(briefly),
  clear: () => (client) => client.clear().then((result) => [result, result.cleared ? "Goal cleared." : "No goal."]),
  artifacts: () => async (client) => {
    const result = await client.artifacts();
    const lines = [result.plan && `${result.plan}\n`, ...result.artifacts.map(({ name, path }) => path ?? name)];
    return [result, stripControls(lines.filter(Boolean).join("\n")) || "No documents."];
  },
  create(words, options) {
    const spec = { ...wholeSpec(words, options), replace: options.replace };
    return (client) => client.create(spec).then(briefly);
  },
  update(words, options) {
    const { mode: _, ...change } = givenSpec(words, options);
    if (Object.keys(change).length === 0) throw new UsageError("Give a new objective, or an option to change.");
    return async (client) => {
      const { goal } = await client.get();
      // A file holds the whole list; an option names one more.
      const params =
        options.file || !goal ? change : { ...addedTo(goal, change), goalId: goal.id, ifRevision: goal.revision };
      return briefly(await client.update(params));
    };
  },
  steer(words) {
    if (words.length === 0) throw new UsageError("Give a message.");
    return (client) => client.steer({ message: words.join(" ") }).then(briefly);
  },
  wait(_, { timeout }) {
    const timeoutMs = timeout === undefined ? undefined : durationMs(timeout);
    if (timeout !== undefined && !timeoutMs)
      throw new UsageError(`--timeout needs a duration such as 30s, not ${JSON.stringify(timeout)}.`);
    return async (client) => {
      const result = await client.wait({ timeoutMs });
      process.exitCode = exitCodeOf(result.goal);
      return inFull(result);
    };
  },
  workers:
    (_, { stop }) =>
    async (client) => {
      const result = await (stop ? client.stopWorkers() : client.workers());
      return [result, result.workers.map(describeWorker).join("\n") || "No workers."];
    },
} satisfies Record<string, Action>;

export type RemoteCommand = keyof typeof ACTIONS | "watch";

export async function runRemote(name: RemoteCommand, words: string[], options: RemoteOptions): Promise<void> {
  // As in `goalctl watch | head`: the goal runs on.
  process.stdout.on("error", () => process.exit());
  const progress = new Progress(options.json);
  const act = name === "watch" ? undefined : (ACTIONS[name] as Action)(words, options);
  const client = await attach({
    socket: options.socket,
    cwd: folderOf(options.cwd),
    onDialog: act ? undefined : progress.onDialog,
  });
  try {
    if (act) return printAnswer(await act(client), options.json);
    // From the latest event, so that it opens with where the goal stands.
    const goal = await progress.follow(client, options.after ?? Math.max(0, client.seq - 1));
    progress.conclude(goal, client.info);
    process.exitCode = exitCodeOf(goal);
  } finally {
    await client.close();
  }
}
