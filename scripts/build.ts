// Builds dist/: the client, the test kit and goalctl. Pi loads the extension from its sources.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, rmSync, writeFileSync } from "node:fs";
import { type BuildOptions, build } from "esbuild";
import { packagePath } from "../src/protocol/package.ts";

const CLIENT = "clients/typescript/index.ts";
const shared: BuildOptions = {
  absWorkingDir: packagePath(),
  bundle: true,
  platform: "node",
  target: "node20",
  packages: "external",
};

rmSync(packagePath("dist"), { recursive: true, force: true });
await build({
  ...shared,
  entryPoints: {
    client: CLIENT,
    testing: "src/testing/index.ts",
    cli: "src/hosts/cli/main.ts",
    temporal: "src/hosts/temporal/index.ts",
    "temporal-guard": "src/hosts/temporal/guard-program.ts",
  },
  outdir: "dist",
  splitting: true,
  format: "esm",
});
// Temporal's sandbox takes nothing of Node's, so the workflow shares no chunk with the rest.
await build({
  ...shared,
  entryPoints: ["src/hosts/temporal/workflow.ts"],
  outfile: "dist/temporal-workflow.js",
  format: "esm",
});
// Most releases of Node 20 cannot `require` an ES module.
await build({
  ...shared,
  entryPoints: [CLIENT],
  outfile: "dist/client.cjs",
  format: "cjs",
  define: { "import.meta.url": "undefined" },
});

// Without the development tools, as after `pi install git:…`, the package's exports fall back on the sources for types.
const tsc = packagePath("node_modules/.bin/tsc");
if (existsSync(tsc)) {
  execFileSync(tsc, ["-p", packagePath("tsconfig.types.json")], { stdio: "inherit" });
  // TypeScript lets CommonJS code use only declarations that say they are CommonJS.
  cpSync(packagePath("dist/types"), packagePath("dist/types-cjs"), { recursive: true });
  writeFileSync(packagePath("dist/types-cjs/package.json"), '{"type": "commonjs"}\n');
}
