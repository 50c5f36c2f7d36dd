// The less usual servers, goals and endings.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { approve, bash, hang, plan, report, write } from "pi-goalctl/testing";
import { describe, expect, test } from "vitest";
import { CHECK } from "../support/goalctl.ts";
import { FINISH, launch } from "../support/kit.ts";
import { atLast, cluster, lacksTemporal, lastGoalIn, SLOW, useServer } from "../support/temporal.ts";
import { tlsFront } from "../support/tls-front.ts";

// Every history counts as long, so each workflow continues as new after each stop.
const server = useServer("--namespace", "team", "--dynamic-config-value", "limit.historyCount.suggestContinueAsNew=5");

describe.skipIf(lacksTemporal)("goals on Temporal", { timeout: SLOW }, () => {
  test("TLS, the API key and the namespace come from Temporal's profile or its variables", async () => {
    const kit = await cluster(server, { script: { worker: [bash("env"), ...FINISH], evaluator: approve } });
    const { space } = kit;
    const front = await tlsFront(server, space.home, "the-api-key");
    const config = join(space.home, "temporal.toml");
    writeFileSync(
      config,
      `[profile.work]\naddress = "${front.address}"\nnamespace = "team"\napi_key = "the-api-key"\n` +
        `[profile.work.tls]\nserver_ca_cert_path = "${front.certificate}"\nserver_name = "${front.name}"\n`,
    );
    const env = { ...space.env, TEMPORAL_CONFIG_FILE: config, TEMPORAL_PROFILE: "work" };
    const worker = launch(space, [...kit.command, "temporal", "worker"], { env });
    await atLast(() => expect(worker.out.stdout + worker.out.stderr).toContain(`${front.address}, namespace team`));

    const on = ["--temporal", front.address];
    const plainEnv = { ...space.env };
    Object.assign(space.env, {
      TEMPORAL_NAMESPACE: "team",
      TEMPORAL_API_KEY: "the-api-key",
      TEMPORAL_TLS_SERVER_CA_CERT_PATH: front.certificate,
      TEMPORAL_TLS_SERVER_NAME: front.name,
    });
    expect(await kit.ok("run", "Make the file", ...CHECK, ...on)).toContain("complete (verified)");
    expect(await kit.ok("list", ...on)).toContain("Make the file");
    expect(front.refused).toEqual([]);
    expect(space.model.of("worker")[1].fresh).not.toMatch(/TEMPORAL_/);

    space.env.TEMPORAL_NAMESPACE = "missing";
    expect(await kit.refused("list", ...on)).toMatch(/not found.*missing|missing.*not found/);
    expect(await kit.refused("temporal", "worker", "--address", front.address)).toMatch(
      /not found.*missing|missing.*not found/,
    );
    space.env.TEMPORAL_API_KEY = "another";
    expect(await kit.refused("list", ...on)).toContain("Wrong API key");
    expect(await kit.refused("temporal", "worker", "--address", front.address)).toContain("Wrong API key");
    space.env = plainEnv;
    expect((await kit.json("list", ...kit.on)).goals).toEqual([]);
  });

  test("a pipeline goes on after its workflow has continued as new, with its work in a submodule", async () => {
    const kit = await cluster(server, {
      script: {
        planner: [plan()],
        architect: approve,
        critic: approve,
        reviewer: approve,
        evaluator: approve,
        worker: [
          bash("echo goal >> lib/code"),
          report("blocked", { note: "Which name?" }),
          bash("cat lib/code"),
          ...FINISH,
        ],
      },
    });
    const { space, on } = kit;
    const lib = join(space.home, "lib");
    space.git("config", "--global", "protocol.file.allow", "always");
    space.git("init", lib);
    writeFileSync(join(lib, "code"), "library\n");
    writeFileSync(join(lib, "notes"), "");
    space.git("-C", lib, "add", ".");
    space.git("-C", lib, "commit", "-m", "Start");
    space.git("submodule", "add", "../lib", "lib");
    space.git("commit", "-m", "Add the library");
    space.write("lib/notes", "mine\n");
    await kit.worker();

    const first = await kit.run("Make the file", ...CHECK, "--pipeline", "--json").done;
    expect(first).toMatchObject({ code: 4, stderr: expect.stringMatching(/not sent.*lib/) });
    const { id } = lastGoalIn(first.stdout);
    const { runId } = await kit.temporal.workflow.getHandle(id).describe();
    expect(await kit.ok("resume", "Call it done", ...on)).toContain("complete (verified)");
    expect((await kit.temporal.workflow.getHandle(id, runId).describe()).status.name).toBe("CONTINUED_AS_NEW");
    expect(space.model.of("worker")[3].fresh).toContain("library\ngoal");
    expect((await kit.json("list", ...on)).goals).toMatchObject([{ id, status: "complete" }]);
    await kit.ok("accept", ...on);
    expect(["done", "lib/code", "lib/notes"].map(space.read)).toEqual(["", "library\ngoal\n", "mine\n"]);
  });

  test("unfinished work can be accepted, from a goal that runs or from a workflow that was cancelled", async () => {
    const kit = await cluster(server, { script: { worker: [write("one", ""), hang(), write("two", ""), hang()] } });
    const { space, on } = kit;
    await kit.worker();
    const active = await kit.submit("Work", ...CHECK);
    await space.model.request("worker", 2);
    expect(await kit.refused("accept", ...on)).toContain("--unverified");
    const accepted = await kit.ok("accept", "--unverified", ...on);
    expect(await kit.ok("accept", active.slice(0, 8), "--unverified", ...on)).toBe(accepted);

    const running = kit.run("Work more", ...CHECK, "--json");
    await space.model.request("worker", 4);
    await atLast(() => expect(running.out.stdout).toContain("goal/updated"));
    const { id } = lastGoalIn(running.out.stdout.replace(/[^\n]*$/, ""));
    await kit.temporal.workflow.getHandle(id).cancel();
    expect((await running.done).code).not.toBe(0);
    await kit.leavesNothing();
    expect(await kit.status(id)).toMatchObject({ status: "paused" });
    await kit.ok("accept", "--unverified", ...on);
    expect(space.git("ls-files")).toBe("one\ntwo");
    expect(kit.refs()).toEqual([]);
  });

  test("a secret that a goal makes stays on its worker, and the outcome says where", async () => {
    const kit = await cluster(server, {
      script: { worker: [write("app/.env", "MADE"), ...FINISH], evaluator: approve },
    });
    await kit.worker();
    const { outcome } = lastGoalIn((await kit.run("Make the file", ...CHECK, "--json").done).stdout);
    await kit.leavesNothing();
    const [, folder] = /on the worker .*, in (.*)\.$/.exec(outcome.notes.at(-1));
    expect(readFileSync(join(folder, "app/.env"), "utf8")).toBe("MADE");
    expect(await kit.goalctl("accept", ...kit.on)).toMatchObject({ code: 0, stderr: expect.stringContaining(folder) });
    expect(kit.space.git("ls-files")).toBe("done");
  });

  test("setbacks in a row are counted across workers", async () => {
    const worker = ({ index }) => (index === 2 ? hang() : "Thinking.");
    const kit = await cluster(server, { script: { worker } });
    const first = await kit.worker();
    const running = kit.run("Work", ...CHECK, "--json");
    await kit.space.model.request("worker", 3);
    first.child.kill();
    await kit.worker();
    expect(lastGoalIn((await running.done).stdout).reason.code).toBe("no_progress");
    expect(kit.space.model.of("worker")).toHaveLength(4);
  });
});
