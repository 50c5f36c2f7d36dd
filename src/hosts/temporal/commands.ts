// Adds `goalctl temporal` and the option --temporal. Nothing of Temporal loads until one of them is used.
import type { Command } from "commander";
import { afterDashes, PI_OPTIONS, wholeNumber, withOptions } from "../cli/options.ts";
import { HEARTBEAT_SEC, TASK_QUEUE } from "./contract.ts";

const ON_GOALS = ["status", "watch", "steer", "pause", "resume", "clear", "show", "log", "diff", "accept", "report"];
const CLIENT_PACKAGES = ["client", "common", "envconfig"];
const WORKER_PACKAGES = [...CLIENT_PACKAGES, "worker", "workflow", "activity"];
const SLOTS = 2;

async function needing<T>(packages: string[], loading: Promise<T>): Promise<T> {
  try {
    return await loading;
  } catch (error) {
    if (!/Cannot find (package|module) '@temporalio\//.test(String(error))) throw error;
    const names = packages.map((name) => `@temporalio/${name}`).join(" ");
    throw new Error(
      `This needs Temporal's packages. Install them beside pi-goalctl, with -g if it is global:\n  npm install ${names}`,
    );
  }
}

const loadClient = (): Promise<typeof import("./cli.ts")> => needing(CLIENT_PACKAGES, import("./cli.ts"));

function addWorker(temporal: Command): void {
  withOptions(temporal.command("worker"), PI_OPTIONS)
    .description("take goals from a Temporal server; whoever can send it a goal can run commands here")
    .usage("[options] [-- <Pi's arguments>]")
    .option("--address <host:port>", "the server (default: TEMPORAL_ADDRESS, or Temporal's profile)")
    .option("--slots <count>", "the most goals to work on at once", wholeNumber, SLOTS)
    .option("--task-queue <name>", "the queue to take goals from", TASK_QUEUE)
    .option("--long-wait <seconds>", "a goal that waits for longer gives up its slot (default: 300)", wholeNumber)
    .action(async (options) =>
      (await needing(WORKER_PACKAGES, import("./worker.ts"))).serveGoals({ ...options, piArgs: afterDashes }),
    );
}

/** Call it once the other commands exist. --temporal swaps a command's action for the one here. */
export function addTemporalCommands(program: Command): void {
  const temporal = program.commandsGroup("On many machines:").command("temporal").description("run goals on Temporal");
  addWorker(temporal);
  temporal
    .command("report-on-stop <id> <address> <file>", { hidden: true })
    .action(async (id, address, report) =>
      (await loadClient()).runOnTemporal("watch", [id], { temporal: address, report, piArgs: [] }),
    );

  for (const command of program.commands) {
    const name = command.name();
    if (![...ON_GOALS, "run", "list"].includes(name)) continue;
    command.option("--temporal <host:port>", "use the goals of this Temporal server").on("option:temporal", () => {
      command.allowExcessArguments(name !== "list").action(async () =>
        (await loadClient()).runOnTemporal(name, command.args, {
          ...command.opts<{ temporal: string }>(),
          piArgs: afterDashes,
        }),
      );
    });
    if (name !== "run") continue;
    withOptions(command, [
      {
        name: "remote",
        value: "name",
        help: "with --temporal: the git remote that carries the work (default: origin)",
      },
      { name: "include", value: "path", repeats: true, help: "with --temporal: untracked files to send too" },
      {
        name: "heartbeat",
        value: "seconds",
        help: `with --temporal: how soon a dead worker is noticed (default: ${HEARTBEAT_SEC})`,
      },
      { name: "task-queue", value: "name", help: `with --temporal: the workers' queue (default: ${TASK_QUEUE})` },
    ]).hook("preAction", () => {
      const { temporal: address, remote, include, heartbeat, taskQueue } = command.opts();
      if (address === undefined && (remote ?? include ?? heartbeat ?? taskQueue) !== undefined)
        command.error("error: --remote, --include, --heartbeat and --task-queue go with --temporal.");
    });
  }
}
