// A long history, written straight into a session's journal with the controller's own transitions.
import { randomUUID } from "node:crypto";
import { Ledger } from "../src/controller/ledger.ts";
import type { Ports } from "../src/controller/ports/index.ts";
import { WorkerRegistry } from "../src/controller/worker-registry.ts";
import type { GoalState } from "../src/goal/state.ts";
import { attemptBegun, busy, charged, judged } from "../src/goal/transitions.ts";
import { folderOfSession } from "../src/os/paths.ts";
import { diskFolder } from "../src/store/folder.ts";
import { Journal } from "../src/store/journal.ts";

export function addHistory(sessionFile: string, { attempts = 0, workers = 0 }): void {
  const store = new Journal(diskFolder(folderOfSession(sessionFile)), () => "0123abcd");
  const ledger = new Ledger(store);
  ledger.reload();
  const registry = new WorkerRegistry(ledger, { store } as unknown as Ports);
  const change = (next: (goal: GoalState) => GoalState): void => ledger.commit(ledger.goal && next(ledger.goal));
  for (let attempt = 0; attempt < attempts; attempt++) {
    change(attemptBegun);
    for (let turn = 0; turn < 2; turn++) {
      change((goal) => ({ ...goal, turns: goal.turns + 1 }));
      change((goal) => charged(goal, "main", { tokens: 110, costUsd: 0.00012 }));
    }
    change((goal) => busy({ ...goal, owed: true }));
    change((goal) =>
      judged(
        goal,
        { findings: [{ id: "c1", state: "unmet", by: "check", evidence: `Exit 1.\n1 failed in ${attempt} ms` }] },
        true,
      ),
    );
  }
  for (let worker = 0; worker < workers; worker++) {
    const id = randomUUID();
    registry.started(
      { id, role: "worker", runner: "pi", model: "scripted/model", pid: 1, sessionFile },
      { owner: "worker" },
    );
    registry.ended(id, { state: "completed", output: "A report of ordinary length. ".repeat(30), error: null });
  }
}
