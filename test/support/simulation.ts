// The real controller and journal, with agents, checks and a disk that a seeded generator drives.

import { Engine } from "../../src/controller/engine.ts";
import { createCall } from "../../src/controller/methods/index.ts";
import { NO_SPEND } from "../../src/controller/ports/agents.ts";
// Loading on first use takes real time, which fake timers do not wait for.
import "../../src/controller/working.ts";
import "../../src/controller/tasks/scheduler.ts";
import "../../src/controller/methods/enqueue.ts";
import "../../src/controller/methods/rollback.ts";
import "../../src/controller/verification/verify-goal.ts";
import { memoryFolder } from "../../src/store/folder.ts";
import { Journal } from "../../src/store/journal.ts";
import { parseJsonTasks } from "../../src/workspace/task-files/json.ts";

const pause = (ms, signal) =>
  new Promise((resolve) => {
    if (signal.aborted) return resolve();
    const timer = setTimeout(resolve, ms);
    signal.addEventListener("abort", () => resolve(clearTimeout(timer)));
  });

const BACKLOG = JSON.stringify({
  branchName: "work",
  userStories: [
    { id: "A", title: "First" },
    { id: "B", title: "Second", dependsOn: ["A"] },
    { id: "C", title: "Third" },
  ],
});
const PLAN = { spec: "Spec", plan: "Plan", testSpec: "Tests", tasks: [{ id: "t1", text: "Task" }] };
const nothing = async () => {};

/** A repository that is always clean, and a backlog that nobody else edits. */
const WORKSPACE = {
  files: { writtenSince: async () => [], fingerprints: async () => ({}), ofNestedRepositories: async () => [] },
  history: { folderOf: () => "/nowhere", discard() {} },
  snapshots: {
    isPossible: async () => true,
    take: async () => ({ tree: "tree", leftOut: [] }),
    resolve: async (_, tree) => tree,
    uncommitted: async () => [],
    overlay: async () => "tree",
    changesOfEach: async (_, pairs) => pairs.map(() => []),
    diff: async () => [],
    restoreSecrets: async () => [],
    setAsideCheckOutput: nothing,
    restore: nothing,
    forget: nothing,
  },
  integrity: {
    survey: async () => "survey",
    withOriginalTests: nothing,
    canaries: nothing,
    hasFolderRecord: async () => true,
    withEditsSince: async (_, survey) => ({ survey, paths: [] }),
    patchedDependencies: async () => [],
  },
  worktrees: {
    savedFiles: async () => undefined,
    scratch: async () => ({ path: "/copy", switchTo: nothing, remove: nothing }),
    commit: async () => ({ kind: "nothing", leftOut: [] }),
  },
  git: {
    head: async () => ({ commit: "head" }),
    commitNamed: async () => "head",
    assertCanCommit: nothing,
    switchTo: async () => nothing,
  },
  branches: {
    current: async () => "work",
    mergeBase: async () => "head",
    filesOf: async () => "tree",
    merge: async () => ({ tree: "tree", conflicts: [] }),
    withMarkers: async () => [],
    claim: async () => () => {},
    ...{ set: nothing, move: nothing, textAt: nothing, isIgnored: nothing, standAt: nothing, claimant: nothing },
  },
  taskFiles: {
    parse: async (path, text) => parseJsonTasks(path, text),
    read: (path) => (path.endsWith("prd.json") ? BACKLOG : undefined),
    write() {},
  },
  projectChecks: () => [],
};

export class Simulation {
  folder = memoryFolder();
  diskIsFull = false;
  /** Broken invariants. */
  faults = [];
  /** Numbered notifications, over all lives of the process. */
  heard = [];
  requests = 0;
  /** Runs and checks that are going in this life. */
  busy = new Set();

  constructor(random) {
    this.random = random;
    // Some models mostly do well, so that goals get through every stage.
    this.isCapable = this.pick(true, false, false);
    this.boot();
  }

  pick(...choices) {
    return choices[Math.floor(this.random() * choices.length)];
  }

  /** As after SIGKILL: the last life may run on, but nothing that it does is seen. */
  boot(tornText = "") {
    if (this.life) this.life.isDead = true;
    if (tornText && this.folder.size("journal.ndjson")) this.folder.append("journal.ndjson", tornText);
    void this.engine?.close();
    const life = { isDead: false };
    const busy = new Set();
    const guarded = (write, isPartial) => (name, text) => {
      if (life.isDead) return;
      if (this.diskIsFull && isPartial) write(name, text.slice(0, text.length / 2).replace(/\n.*/s, ""));
      if (this.diskIsFull) throw new Error("ENOSPC");
      write(name, text);
    };
    const { append, replace, truncate } = this.folder;
    const folder = {
      ...this.folder,
      append: guarded(append, true),
      replace: guarded(replace),
      truncate: (name, size) => life.isDead || truncate(name, size),
    };
    const during = async (work) => {
      const token = {};
      busy.add(token);
      return work().finally(() => busy.delete(token));
    };
    const run = (reportTool, supervisor, signal) => during(() => this.#agent(life, reportTool, supervisor, signal));
    const runner = {
      isAvailable: async () => true,
      release: async () => {},
      run: (job, supervisor, signal) => run(job.reportTool, supervisor, signal),
    };
    const engine = new Engine({
      cwd: "/nowhere",
      store: new Journal(folder, () => null),
      main: { idle: async () => {}, post() {}, run: (_, supervisor, signal) => run("update_goal", supervisor, signal) },
      runners: { pi: runner },
      ...WORKSPACE,
      runChecks: ({ signal }, criteria) =>
        during(async () => {
          await pause(this.pick(1, 300), signal);
          signal.throwIfAborted();
          return criteria.map(({ id }) => ({
            id,
            by: "check",
            state: this.pick("met", "unmet"),
            evidence: "Simulated.",
          }));
        }),
      model: () => ({ name: "simulated/model", contextWindow: 100_000 }),
      settings: () => ({ goal: { retryDelaysSec: [1, 2] } }),
      workerTemplate() {},
      reportSpend() {},
      sweep() {},
      assertPiCanRun() {},
      turnCap: () => Infinity,
      logBug: (error) => life.isDead || this.faults.push(error.stack),
    });
    engine.ledger.subscribe((event) => life.isDead || event.method === "goal/progress" || this.heard.push(event));
    Object.assign(this, { life, busy, engine, call: createCall(engine, {}) });
  }

  async #agent(life, reportTool, supervisor, signal) {
    supervisor.observe({ type: "launched", pid: null, sessionFile: null });
    while (await supervisor.admit("turn")) {
      if (life.isDead) break;
      this.requests++;
      this.onRequest?.();
      const anything = this.pick("call", "call", "fail", "stop", "report", "report", "hang", "fault", "crash");
      const move = this.isCapable ? this.pick("report", "report", "report", anything) : anything;
      await pause(move === "hang" ? 1e9 : this.pick(1, 200), signal);
      if (signal.aborted) break;
      supervisor.observe({
        type: "reply",
        text: "Simulated.",
        ok: true,
        at: Date.now(),
        spend: { ...NO_SPEND, input: 100 },
      });
      if (move === "stop") break;
      if (move === "fault") return { kind: "fault", error: this.pick("429 rate limit", "503", "401", "billing") };
      if (move === "crash") return { kind: "crashed", error: "Simulated." };
      const state = this.pick("met", this.isCapable ? "met" : "unmet", this.pick("met", "unmet", "unknown"));
      const report = {
        update_goal: { status: this.pick("complete", "complete", "waiting", "blocked"), seconds: 2 },
        submit_plan: PLAN,
        submit_verdict: {
          criteria: ["objective", "plan", "review", "task:t1"].map((id) => ({ id, state, evidence: "Simulated." })),
          blocker: this.pick("key", undefined),
        },
      }[reportTool];
      const name = move === "report" ? reportTool : "bash";
      supervisor.observe({
        type: "toolEnd",
        name,
        fingerprint: `${this.pick(1, 2, this.requests)}`,
        ok: move !== "fail",
        report,
      });
      await supervisor.news();
    }
    return { kind: "ended" };
  }
}
