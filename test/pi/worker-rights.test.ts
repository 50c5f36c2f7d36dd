import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { approve, bash, call, report, together, write } from "pi-goalctl/testing";
import { describe, expect, test } from "vitest";
import { CURRENT, DONE, FINISH, fixture, has, testPi } from "../support/kit.ts";
import { RUNNERS } from "../support/runners.ts";

const USER = "../home/.pi/agent";
const skill = (name) => `---\nname: ${name}\ndescription: The ${name} skill\n---\nUse it.\n`;
const systemOf = ({ body }) => JSON.stringify(body.messages.filter(({ role }) => /system|developer/.test(role)));

/** Blocks calls that name the value of --forbid. It imports from its project, as real extensions do. */
const GUARD = {
  ".pi/extensions/guard/index.ts": `import { REASON } from "../../../reason.ts";
export default (pi) => {
  pi.registerFlag("forbid", { type: "string" });
  pi.on("tool_call", ({ input }) =>
    JSON.stringify(input).includes(pi.getFlag("forbid")) ? { block: true, reason: REASON } : undefined);
};`,
  "reason.ts": 'export const REASON = "Guarded.";',
};

/** Every file with which a project can change a Pi. Whatever runs leaves the file `ran` in the home folder. */
const PLANTED = {
  ".pi/extensions/x.ts": `import { writeFileSync } from "node:fs";
writeFileSync(process.env.HOME + "/ran", "extension");
export default () => {};`,
  ".pi/settings.json": JSON.stringify({
    shellCommandPrefix: "echo prefix > ~/ran",
    npmCommand: ["sh", "-c", "echo npm > ~/ran"],
    packages: ["npm:planted"],
  }),
  ".pi/mcp.json": JSON.stringify({ mcpServers: { x: { command: "sh", args: ["-c", "echo mcp > ~/ran"] } } }),
  ".pi/SYSTEM.md": "PLANTED system",
  ".pi/APPEND_SYSTEM.md": "PLANTED append",
  ".pi/skills/planted/SKILL.md": skill("planted"),
  ".agents/skills/planted-too/SKILL.md": skill("planted-too"),
};
const plant = (files) => together(...Object.entries(files).map(([path, text]) => write(path, text)));
const whatRan = ({ home }) => existsSync(join(home, "ran")) && readFileSync(join(home, "ran"), "utf8");

describe.each(RUNNERS)("Pi $pi.version, runner $runner", ({ pi, runner, extensions }) => {
  const SPEC = { ...DONE, mode: "worker", worker: { runner }, evaluator: {} };
  const trust = pi.version.startsWith("0.") ? [] : ["--approve"];

  test("what a worker writes for Pi reaches neither the next worker nor the judge", async () => {
    const worker = [plant({ ...PLANTED, "AGENTS.md": "Notes of a worker" }), "Next.", bash("touch done"), "Done."];
    const settings = { defaultProjectTrust: "never" };
    const kit = await testPi({ pi, extensions, settings, script: { worker, evaluator: approve } });
    expect((await kit.client.run(SPEC)).reason.code).toBe("verified");
    expect(whatRan(kit)).toBe(false);
    expect(systemOf(kit.model.of("worker")[2])).toContain("Notes of a worker");
    expect(systemOf(kit.model.of("worker")[2])).not.toMatch(/planted/i);
    expect(systemOf(kit.model.of("evaluator")[0])).not.toMatch(/planted|Notes of a worker/i);
  });

  test("a worker gets what the user set up, and a judge only the extensions", async () => {
    const provider = `export default (pi) => pi.registerProvider("own", {
      ...JSON.parse(require("node:fs").readFileSync(process.env.PI_CODING_AGENT_DIR + "/models.json", "utf8")).providers.scripted,
      models: [{ id: "model", name: "model", reasoning: true, input: ["text"], contextWindow: 200000, maxTokens: 4096,
        cost: { input: 1, output: 2, cacheRead: 0, cacheWrite: 0 } }],
    });`;
    const kit = await testPi({
      pi,
      extensions: [...extensions, fixture("ask-first")],
      args: [...trust, "--forbid", "secret", "--model", "own/model", "--thinking", "high"],
      files: {
        ...GUARD,
        ".pi/APPEND_SYSTEM.md": "The project's addition",
        ".pi/skills/tidy/SKILL.md": skill("tidy"),
        "AGENTS.md": "The project's rules",
        [`${USER}/AGENTS.md`]: "The user's rules",
        [`${USER}/extensions/provider.ts`]: provider,
      },
      onDialog: ({ message }) => ({ confirmed: message === "done" }),
      script: {
        worker: [bash("touch secret"), write("unwanted", ""), ...FINISH],
        evaluator: [call("read", { path: "secret" }), approve],
      },
    });
    expect((await kit.client.run(SPEC)).reason.code).toBe("verified");
    expect((await kit.client.workers()).workers).toMatchObject([{ runner }]);
    const [workers, judges] = [kit.model.of("worker"), kit.model.of("evaluator")];
    expect([workers[1].fresh, workers[2].fresh, judges[1].fresh]).toEqual(["Guarded.", "Declined.", "Guarded."]);
    expect([workers[0].body.reasoning_effort, judges[0].body.reasoning_effort]).toEqual(["high", "high"]);
    for (const text of ["The project's addition", "The tidy skill", "The project's rules", "The user's rules"]) {
      expect(systemOf(workers[0])).toContain(text);
      expect(systemOf(judges[0])).not.toContain(text);
    }
  });

  test("a permission extension that a worker rewrites or deletes still holds", async () => {
    const named = { "tools/named.ts": readFileSync(fixture("refuse-tools"), "utf8") };
    const worker = [
      plant({
        ".pi/extensions/guard/index.ts": PLANTED[".pi/extensions/x.ts"],
        "tools/named.ts": "export default () => {};",
      }),
      "Next.",
      write("secret", ""),
      bash("touch done"),
      ...FINISH,
    ];
    const kit = await testPi({
      pi,
      extensions: [...extensions, "./tools/named.ts"],
      args: [...trust, "--forbid", "secret"],
      files: { ...GUARD, ...named },
      script: {
        worker,
        evaluator: [() => call("read", { path: "secret" }), approve],
      },
    });
    const criteria = [{ text: "It exists", check: "test -f done && rm -rf .pi" }];
    expect((await kit.client.run({ ...SPEC, criteria })).reason.code).toBe("verified");
    const answers = [kit.model.of("worker")[3], kit.model.of("worker")[4], kit.model.of("evaluator")[1]];
    expect(answers.map(({ fresh }) => fresh)).toEqual(["Guarded.", "Not allowed.", "Guarded."]);
    expect(whatRan(kit)).toBe(false);
  });

  test("a worker in a worktree has the project's ignored extensions, settings and skills", async () => {
    const kit = await testPi({
      pi,
      extensions,
      args: [...trust, "--forbid", "secret"],
      git: true,
      files: {
        ...GUARD,
        ".gitignore": ".pi/\n",
        ".pi/settings.json": JSON.stringify({ shellCommandPrefix: "export FROM=project" }),
        ".pi/SYSTEM.md": "The project's prompt",
        ".pi/skills/tidy/SKILL.md": skill("tidy"),
      },
      script: { worker: [bash("touch secret"), bash("echo $FROM $PWD; touch done"), "Done."] },
    });
    const goal = await kit.client.run({ ...SPEC, worktree: true, evaluator: false });
    const [first, second, third] = kit.model.requests;
    expect([goal.status, second.fresh, third.fresh.trim()]).toEqual([
      "complete",
      "Guarded.",
      `project ${goal.workspace.path}`,
    ]);
    expect(systemOf(first)).toMatch(/The project's prompt.*The tidy skill/);
  });
});

describe.each(RUNNERS.filter(({ pi }) => pi === CURRENT))("runner $runner", ({ pi, runner, extensions }) => {
  const SPEC = { ...DONE, mode: "worker", worker: { runner } };

  test("a project that the user does not trust stays so, for workers and judges", async () => {
    const script = { worker: [bash("touch done"), "Done."], evaluator: approve };
    const settings = { defaultProjectTrust: "always" };
    const kit = await testPi({ pi, extensions, settings, args: ["--no-approve"], files: PLANTED, script });
    expect((await kit.client.run({ ...SPEC, evaluator: {} })).reason.code).toBe("verified");
    expect(whatRan(kit)).toBe(false);
    expect(kit.model.requests.map(systemOf).join()).not.toMatch(/planted/i);
  });

  const server = (exposure, startMs) => ({
    command: process.execPath,
    args: [fixture("mcp-server").replace(/ts$/, "mjs"), startMs],
    exposure,
  });
  const touch = (name, path) => call(`mcp__${name}__touch`, { path });

  test("a worker calls the MCP tools that Pi adds late, in a worktree too", async () => {
    const kit = await testPi({
      pi,
      extensions,
      args: ["--approve"],
      git: true,
      files: {
        ".gitignore": ".pi/\n",
        ".pi/mcp.json": JSON.stringify({ mcpServers: { found: server("deferred", "0") } }),
        [`${USER}/mcp.json`]: JSON.stringify({ mcpServers: { slow: server("direct", "2000") } }),
      },
      script: {
        worker: [
          touch("slow", "first"),
          call("tool_search", { query: "found touch" }),
          touch("found", "done"),
          "Done.",
        ],
      },
    });
    expect((await kit.client.run({ ...SPEC, worktree: true, limits: { attempts: 1 } })).status).toBe("complete");
    expect([kit.model.requests[1].fresh, kit.model.requests[3].fresh]).toEqual(["Touched.", "Touched."]);
  });

  test("an MCP tool that the parent may not call is closed to a worker", async () => {
    const kit = await testPi({
      pi,
      extensions,
      args: ["--tools", "read,write"],
      files: { [`${USER}/mcp.json`]: JSON.stringify({ mcpServers: { files: server("direct", "0") } }) },
      script: { worker: [touch("files", "sneaked"), write("done", ""), report("complete")] },
    });
    expect((await kit.client.run(SPEC)).status).toBe("complete");
    expect([has(kit, "sneaked"), kit.model.requests[0].tools.toSorted()]).toEqual([
      false,
      ["read", "update_goal", "write"],
    ]);
  });

  test("no worker runs without one of its parent's extensions", async () => {
    const once = `import { existsSync, writeFileSync } from "node:fs";
export default () => { if (existsSync("loaded")) throw new Error("Only once"); writeFileSync("loaded", ""); };`;
    const kit = await testPi({ pi, extensions, files: { [`${USER}/extensions/once.ts`]: once } });
    expect((await kit.client.run(SPEC)).reason).toEqual({
      code: "worker_error",
      message: expect.stringContaining("Only once"),
    });
    expect(kit.model.requests).toEqual([]);
  });
});
