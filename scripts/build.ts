// Builds dist/: the client, the test kit and goalctl. Pi loads the extension from its sources.
import { execFileSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { build } from "esbuild";
import { packagePath } from "../src/protocol/package.ts";

rmSync(packagePath("dist"), { recursive: true, force: true });
await build({
  absWorkingDir: packagePath(),
  entryPoints: { client: "clients/typescript/index.ts", testing: "src/testing/index.ts", cli: "src/hosts/cli/main.ts" },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  packages: "external",
});

// Without the development tools, as after `pi install git:…`, the package's exports fall back on the sources for types.
const tsc = packagePath("node_modules/.bin/tsc");
if (existsSync(tsc)) execFileSync(tsc, ["-p", packagePath("tsconfig.types.json")], { stdio: "inherit" });
