export { type InstalledPi, installedPis } from "./installed.ts";
export { ScriptedModel } from "./model.ts";
export * from "./script.ts";
export { startTestPi, type TestPi, type TestPiOptions } from "./test-pi.ts";
export { APIS, type Api } from "./wire/index.ts";
export { createWorkspace, type Workspace, type WorkspaceOptions } from "./workspace.ts";
