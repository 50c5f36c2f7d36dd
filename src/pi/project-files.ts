// The files through which a project changes what Pi runs and obeys.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { isAbsolute, join, relative, sep } from "node:path";
import { DefaultPackageManager, SettingsManager } from "@mariozechner/pi-coding-agent";
import { agentDir } from "./api.ts";

export const SETTINGS = ".pi/settings.json";
export const MCP_SERVERS = ".pi/mcp.json";
export const SYSTEM_PROMPT = ".pi/SYSTEM.md";
export const APPENDED_PROMPT = ".pi/APPEND_SYSTEM.md";
const EXTENSIONS = ".pi/extensions";
const CODE = /\.([cm]?[jt]sx?|json)$/;
/** Links can lead in a circle. */
const MOST_DEPTH = 8;

export interface ExtensionFile {
  path: string;
  /** The package that it is part of, without a version. */
  packageName: string | undefined;
}

export interface ProjectFiles {
  /** Contents, by path from the project's folder. */
  files: Map<string, Buffer>;
  extensions: ExtensionFile[];
}

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return isAbsolute(path) && way.split(sep)[0] !== "..";
}

/** Those of `paths` that are files in the project. */
export function readFiles(cwd: string, paths: string[]): Map<string, Buffer> {
  const isFile = (path: string): boolean => isInside(cwd, path) && existsSync(path) && statSync(path).isFile();
  return new Map(paths.filter(isFile).map((path) => [relative(cwd, path), readFileSync(path)]));
}

function codeUnder(path: string, depth = 0): string[] {
  if (!existsSync(path) || depth > MOST_DEPTH) return [];
  if (!statSync(path).isDirectory()) return CODE.test(path) ? [path] : [];
  const entries = readdirSync(path).filter((name) => name !== "node_modules" && !name.startsWith("."));
  return entries.flatMap((name) => codeUnder(join(path, name), depth + 1));
}

/** Pi's own finder of extensions, for these settings. */
export function packageManager(cwd: string, settings: { global?: string; project?: string }): DefaultPackageManager {
  const settingsManager = SettingsManager.fromStorage({ withLock: (scope, read) => void read(settings[scope]) });
  return new DefaultPackageManager({ cwd, agentDir: agentDir(), settingsManager });
}

/** It installs nothing. */
export async function findExtensions(
  manager: DefaultPackageManager,
  scope: "user" | "project",
): Promise<ExtensionFile[]> {
  const { extensions } = await manager.resolve(async () => "skip");
  return extensions
    .filter(({ enabled, metadata }) => enabled && metadata.scope === scope)
    .map(({ path, metadata: { origin, source } }) => ({
      path,
      packageName: origin === "package" ? source.replace(/(?<=[^:])@[^/:]+$/, "") : undefined,
    }));
}

/** What Pi would load from a project that it trusts, skills aside. The files are read before this first waits. */
export async function readProject(cwd: string, trustedSettings?: Buffer): Promise<ProjectFiles> {
  const configuration = [SETTINGS, MCP_SERVERS, SYSTEM_PROMPT, APPENDED_PROMPT].map((path) => join(cwd, path));
  const files = readFiles(cwd, [...configuration, ...codeUnder(join(cwd, EXTENSIONS))]);
  if (files.size === 0) return { files, extensions: [] };
  const project = (trustedSettings ?? files.get(SETTINGS))?.toString();
  const extensions = await findExtensions(packageManager(cwd, { project }), "project");
  const listed = readFiles(
    cwd,
    extensions.map(({ path }) => path),
  );
  return { files: new Map([...listed, ...files]), extensions };
}

export function areSameFiles(a: Map<string, Buffer>, b: Map<string, Buffer>): boolean {
  return a.size === b.size && [...a].every(([path, content]) => b.get(path)?.equals(content));
}

/** An empty object for what is missing or does not parse, which Pi has then ignored too. */
export function parseJson(content: Buffer | undefined): Record<string, unknown> {
  try {
    return JSON.parse(String(content).replace(/^\ufeff/, "")) ?? {};
  } catch {
    return {};
  }
}
