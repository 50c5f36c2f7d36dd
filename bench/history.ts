// A long history, written straight into a session's journal with the controller's own events.
import { randomUUID } from "node:crypto";
import { Ledger } from "../src/controller/ledger.ts";
import type { Ports } from "../src/controller/ports/index.ts";
import { advanced, treesNoted } from "../src/controller/work/trees.ts";
import { WorkerRegistry } from "../src/controller/worker-registry.ts";
import { folderOfSession } from "../src/os/paths.ts";
import { diskFolder } from "../src/store/folder.ts";
import { Journal } from "../src/store/journal.ts";

/** `trees` has the snapshot of each attempt. */
export function addHistory(sessionFile: string, { attempts = 0, workers = 0, trees = [] as string[] }): void {
  const store = new Journal(diskFolder(folderOfSession(sessionFile)), () => "0123abcd");
  const ledger = new Ledger(store);
  ledger.reload();
  const registry = new WorkerRegistry(ledger, { store } as unknown as Ports);
  for (let attempt = 0; attempt < attempts; attempt++) {
    ledger.commit([{ type: "attemptBegan" }]);
    for (let turn = 0; turn < 2; turn++) {
      ledger.commit([{ type: "turnsBegan", count: 1 }]);
      ledger.commit([{ type: "spent", role: "main", usage: { tokens: 110, costUsd: 0.00012 } }]);
    }
    const tree = trees[attempt];
    if (tree && ledger.goal?.trees) ledger.commit([treesNoted(advanced(ledger.goal.trees, tree))]);
    ledger.commit([{ type: "attemptEnded", madeProgress: true, isHeld: false }]);
    const evidence = `Exit 1.\n1 failed in ${attempt} ms`;
    ledger.commit([{ type: "judged", judgement: { findings: [{ id: "c1", state: "unmet", by: "check", evidence }] } }]);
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
