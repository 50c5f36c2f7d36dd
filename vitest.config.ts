import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const source = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig(({ mode }) => ({
  resolve: {
    alias: {
      "pi-goalctl/client": source("clients/typescript/index.ts"),
      "pi-goalctl/testing": source("src/testing/index.ts"),
    },
  },
  test: {
    include: mode === "install" ? ["test/install/*.test.ts"] : ["test/{unit,pi,hosts}/*.test.ts", "examples/*.test.ts"],
    globalSetup: "test/support/announce.ts",
    setupFiles: "test/support/wire.ts",
    testTimeout: 240_000,
    hookTimeout: 240_000,
    // The work is in the Pi processes that the tests start.
    maxWorkers: 3,
  },
}));
