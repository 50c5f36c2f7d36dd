// What each folder may import. Anything else fails `npm run lint`, type imports included.

const BASE = ["src/protocol", "src/text", "src/async"];
const DOMAIN = [...BASE, "src/goal", "src/prompts"];
/** What an adapter knows: the domain, the ports that it implements, and the operating system. */
const ADAPTER = [...DOMAIN, "src/controller/ports", "src/os", "node:*"];
/** What a step or a request works with, without the engine and the loop that call it. */
const STEP = ["context", "failures", "interruption", "ledger", "step", "work-history", "worker-registry"].map(
  (name) => `src/controller/${name}.ts`,
);
const RUNS = [
  ...DOMAIN,
  ...STEP,
  "src/controller/ports",
  "src/controller/work",
  "node:crypto",
  "node:path",
  "node:util",
];
const CLIENT = [...BASE, "src/os", "clients/typescript", "node:*"];

/** A file is held to the longest entry that it lies in, and may always import from that entry itself. */
export const LAYERS: Record<string, string[]> = {
  "src/async": [],
  "src/protocol": ["node:*", "ajv"],
  "src/text": ["src/protocol", "node:*", "jsonc-parser", "parse-duration"],
  "src/os": [...BASE, "node:*"],
  "src/goal": ["src/protocol", "src/text/strings.ts"],
  "src/prompts": [...BASE, "node:fs"],
  "src/controller/ports": DOMAIN,
  "src/controller/work": RUNS,
  "src/controller/runs": RUNS,
  "src/controller/verification": [...RUNS, "src/controller/runs"],
  "src/controller/modes": [...RUNS, "src/controller/runs", "src/controller/verification"],
  "src/controller/methods": [...RUNS, "src/controller"],
  "src/controller": RUNS,
  "src/workspace": [...ADAPTER, "jsonc-parser", "@lezer/markdown", "picomatch"],
  "src/store": ADAPTER,
  "src/rpc": [...BASE, "src/os", "node:*", "json-rpc-2.0"],
  "src/pi": [...ADAPTER, "src/store/journal.ts", "@mariozechner/*", "@earendil-works/*"],
  "src/workers": [...ADAPTER, "src/pi", "clients/typescript/pi-connection.ts", "json-rpc-2.0"],
  "src/ui": [...ADAPTER, "src/controller", "src/pi", "src/workers/report-tools.ts", "jsonc-parser"],
  "src/bootstrap": [
    ...ADAPTER,
    ...["controller", "workspace", "store", "rpc", "pi", "workers", "ui"].map((name) => `src/${name}`),
  ],
  "src/extension.ts": ["src/bootstrap", "src/pi", "src/ui"],
  "clients/typescript": [...CLIENT, "json-rpc-2.0"],
  "src/testing": CLIENT,
  "src/hosts": [
    ...CLIENT,
    "src/rpc",
    "src/goal/hidden.ts",
    "src/workspace/checks/project-checks.ts",
    "ajv",
    "commander",
    "@modelcontextprotocol/*",
  ],
  "src/hosts/acp": [...CLIENT, "src/hosts", "@agentclientprotocol/sdk", "zod"],
  // It runs inside Pi.
  "src/hosts/acp/pi-extension.ts": ["node:*", "@earendil-works/*"],
  // It carries a goal's storage from one machine to the next.
  "src/hosts/temporal": [
    ...ADAPTER,
    ...CLIENT,
    ...["hosts", "rpc", "store", "workspace", "bootstrap/stored-controller.ts"].map((name) => `src/${name}`),
    "commander",
    "@temporalio/*",
  ],
  // The one part of the hosts that knows how goals are stored, for those that no Pi holds.
  "src/hosts/stored": [...ADAPTER, ...CLIENT, "src/store", "src/workspace", "src/bootstrap/stored-controller.ts"],
};
