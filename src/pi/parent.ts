// What this Pi had when its session started. A model can rewrite the project's files later, so children go by this.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type ExtensionAPI, type ExtensionContext, processWide, projectTrust } from "./api.ts";
import { EXTENSION_OPTIONS, ownOptions, PROMPT_OPTIONS, valuesOf } from "./arguments.ts";
import { isInside, type ProjectFiles, packageManager, readFiles, readProject } from "./project-files.ts";

export interface Loaded {
  /** Empty if the project is not trusted. */
  project: ProjectFiles;
  /** The extensions and prompts in the project's folder that the command line names. */
  named: Map<string, Buffer>;
  /** For each `-e` in the project's folder, the files that it stood for. */
  namedExtensions: Map<string, string[]>;
}

export interface Parent {
  pi: ExtensionAPI;
  ctx: ExtensionContext;
  cwd: string;
  isTrusted: boolean;
  loaded: Promise<Loaded>;
  /** Adds the goal's tools to the session, if a setting has held them back so far. */
  registerTools(): void;
}

const parents = (): WeakMap<ExtensionAPI, Parent> => processWide("parents", () => new WeakMap());

async function readLoaded(cwd: string, isTrusted: boolean): Promise<Loaded> {
  const project = isTrusted ? await readProject(cwd) : { files: new Map(), extensions: [] };
  const inProject = (wanted: Set<string>): string[] =>
    valuesOf(ownOptions(), wanted)
      .filter((value) => value && existsSync(value))
      .map((value) => resolve(value))
      .filter((path) => isInside(cwd, path));
  const namedExtensions = new Map<string, string[]>();
  for (const source of inProject(EXTENSION_OPTIONS)) namedExtensions.set(source, await filesOfSources(cwd, [source]));
  const named = readFiles(cwd, [...inProject(PROMPT_OPTIONS), ...[...namedExtensions.values()].flat()]);
  return { project, named, namedExtensions };
}

/** The extension files that these values of `-e` stand for. */
export async function filesOfSources(cwd: string, sources: string[]): Promise<string[]> {
  const { extensions } = await packageManager(cwd, {}).resolveExtensionSources(sources, { temporary: true });
  return extensions.filter(({ enabled }) => enabled).map(({ path }) => path);
}

/** Call it as the session starts. */
export async function rememberParent(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  registerTools: () => void,
): Promise<void> {
  const isTrusted = projectTrust(ctx) ?? true;
  const loaded = readLoaded(ctx.cwd, isTrusted);
  parents().set(pi, { pi, ctx, cwd: ctx.cwd, isTrusted, loaded, registerTools });
  // A file that cannot be read fails the first job, and not Pi's start.
  await loaded.catch(() => {});
}

export function parentOf(pi: ExtensionAPI): Parent {
  const parent = parents().get(pi);
  if (!parent) throw new Error("The session has not started.");
  return parent;
}
