// What a child gets from its parent: the resources that the user trusted, and none that the work has written since.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { SettingsManager } from "@mariozechner/pi-coding-agent";
import { agentDir, IS_LEGACY, merged } from "./api.ts";
import { EXTENSION_OPTIONS, hasSwitch, names, type Option, ownOptions, parseOptions, valuesOf } from "./arguments.ts";
import { absolute } from "./child-command.ts";
import { filesOfSources, type Loaded, type Parent } from "./parent.ts";
import {
  APPENDED_PROMPT,
  areSameFiles,
  type ExtensionFile,
  findExtensions,
  MCP_SERVERS,
  packageManager,
  parseJson,
  readProject,
  SETTINGS,
  SYSTEM_PROMPT,
} from "./project-files.ts";
import { TrustedCopy } from "./trusted-copy.ts";

const PROMPT_FILES = [
  { option: "--system-prompt", project: SYSTEM_PROMPT, user: "SYSTEM.md" },
  { option: "--append-system-prompt", project: APPENDED_PROMPT, user: "APPEND_SYSTEM.md" },
];
/** These settings name resources, which a child is handed one by one. */
const RESOURCE_SETTINGS = ["packages", "extensions", "skills", "prompts", "themes"];

export interface Resources {
  /** Pi's arguments for trust, extensions, skills and prompts. */
  args: string[];
  /** Used in place of the settings files. */
  settings?: object | undefined;
  /** The project's MCP servers, for a child that does not read them itself. */
  mcpServers?: Record<string, object> | undefined;
}

/** What the parent loaded, and where a file is that still holds it. */
type Trusted = Loaded & { locate(path: string): string };

export class Inheritance {
  readonly #parent: Parent;
  readonly #options: Option[] = ownOptions();
  readonly #copy: TrustedCopy;
  #userPackages: ReturnType<typeof packageManager> | undefined;

  constructor(parent: Parent) {
    this.#parent = parent;
    this.#copy = new TrustedCopy(parent.cwd);
  }

  /** Whether a Pi that starts in `cwd` with the parent's trust would load just what the parent did. */
  async isAsTrusted(cwd: string): Promise<boolean> {
    if (!this.#parent.isTrusted) return true;
    const { files } = (await this.#parent.loaded).project;
    return areSameFiles(files, (await readProject(cwd, files.get(SETTINGS) ?? Buffer.from("{}"))).files);
  }

  async forWorker(cwd: string): Promise<Resources> {
    const trusted = await this.#trusted();
    const { files } = trusted.project;
    const skills = this.#parent.pi.getCommands().filter(({ source }) => source === "skill");
    const args = [...this.#commonArgs(trusted), ...skills.flatMap(({ sourceInfo }) => ["--skill", sourceInfo.path])];
    if (await this.isAsTrusted(cwd)) {
      return { args: [...args, ...this.#trustArgs(trusted), ...this.#promptArgs(trusted, ["named"])] };
    }
    args.push(...(await this.#untrustedArgs(trusted)), ...this.#promptArgs(trusted, ["named", "project", "user"]));
    const own = Object.entries(parseJson(files.get(SETTINGS))).filter(([key]) => !RESOURCE_SETTINGS.includes(key));
    return {
      args,
      settings: IS_LEGACY || own.length > 0 ? merged(this.#userSettings(), Object.fromEntries(own)) : undefined,
      mcpServers: parseJson(files.get(MCP_SERVERS)).mcpServers as Resources["mcpServers"],
    };
  }

  /** Of the project, a judge gets only the extensions, since providers and permission rules come from them. */
  async forJudge(): Promise<Resources> {
    const trusted = await this.#trusted();
    const args = [
      "--no-context-files",
      ...(IS_LEGACY ? [] : ["--no-mcp"]),
      ...this.#commonArgs(trusted),
      ...(await this.#untrustedArgs(trusted)),
      ...this.#promptArgs(trusted, ["namedOutside", "user"]),
    ];
    // Pi 0.73.1 reads every project's settings, and installs the packages that they list.
    return { args, settings: IS_LEGACY ? this.#userSettings() : undefined };
  }

  /** Every extension file that the parent loaded, in its order. */
  async extensionFiles(): Promise<string[]> {
    const trusted = await this.#trusted();
    const named = await filesOfSources(this.#parent.cwd, this.#namedExtensions(trusted));
    return [...new Set([...named, ...(await this.#foundExtensions(trusted, { withUsers: true }))])];
  }

  /** What the user has added to the parent's system prompt. */
  async appendedPrompt(): Promise<string> {
    const options = parseOptions(this.#promptArgs(await this.#trusted(), ["named", "project", "user"]));
    const sources = valuesOf(options, names("--append-system-prompt"));
    return sources.map((source) => (existsSync(source) ? readFileSync(source, "utf8") : source)).join("\n\n");
  }

  /** Removes the copies that were made for children. */
  release(): void {
    this.#copy.remove();
  }

  async #trusted(): Promise<Trusted> {
    const loaded = await this.#parent.loaded;
    const loadedByPath = [...loaded.project.files].filter(([path]) => path !== SETTINGS && path !== MCP_SERVERS);
    return { ...loaded, locate: this.#copy.locate(new Map([...loadedByPath, ...loaded.named])) };
  }

  #commonArgs(trusted: Trusted): string[] {
    const extensions = this.#namedExtensions(trusted).flatMap((source) => ["-e", source]);
    return [...extensions, "--no-skills", "--no-prompt-templates", "--no-themes"];
  }

  /** Pi calls a project with no resources trusted. That is no decision of the user's, so it is not passed on. */
  #trustArgs({ project }: Trusted): string[] {
    if (IS_LEGACY) return [];
    if (!this.#parent.isTrusted) return ["--no-approve"];
    return project.files.size > 0 ? ["--approve"] : [];
  }

  /** Keeps Pi from looking in the project, and names the extensions that it then misses. */
  async #untrustedArgs(trusted: Trusted): Promise<string[]> {
    // Pi 0.73.1 can only be told to look nowhere, not even among the user's own.
    const extensions = await this.#foundExtensions(trusted, { withUsers: IS_LEGACY });
    return [IS_LEGACY ? "--no-extensions" : "--no-approve", ...extensions.flatMap((path) => ["-e", path])];
  }

  #namedExtensions({ namedExtensions, locate }: Trusted): string[] {
    const sources = valuesOf(this.#options, EXTENSION_OPTIONS).map(absolute);
    const asLoaded = (source: string): string[] | undefined => namedExtensions.get(source)?.map(locate);
    return sources.flatMap((source) => asLoaded(source) ?? source);
  }

  async #foundExtensions({ project, locate }: Trusted, { withUsers }: { withUsers: boolean }): Promise<string[]> {
    if (hasSwitch(this.#options, "-ne --no-extensions")) return [];
    if (!withUsers && project.extensions.length === 0) return [];
    this.#userPackages ??= packageManager(this.#parent.cwd, { global: JSON.stringify(this.#userSettings()) });
    const users = await findExtensions(this.#userPackages, "user");
    // Pi refuses to start with two copies of one package.
    const isUsersToo = ({ packageName }: ExtensionFile): boolean =>
      packageName !== undefined && users.some((file) => file.packageName === packageName);
    const projects = project.extensions.filter((file) => !isUsersToo(file)).map(({ path }) => locate(path));
    return [...projects, ...(withUsers ? users.map(({ path }) => path) : [])];
  }

  /** Each prompt from the first of `order` that has it. `user` always has one, since an empty prompt means none. */
  #promptArgs(trusted: Trusted, order: ("named" | "namedOutside" | "project" | "user")[]): string[] {
    const { cwd } = this.#parent;
    const inProject = (files: Map<string, Buffer>): string[] => [...files.keys()].map((path) => join(cwd, path));
    return PROMPT_FILES.flatMap(({ option, project, user }) => {
      const named = valuesOf(this.#options, names(option)).map(absolute);
      const usersFile = join(agentDir(), user);
      const sources = {
        named,
        namedOutside: named.filter((path) => !inProject(trusted.named).includes(path)),
        project: trusted.project.files.has(project) ? [join(cwd, project)] : [],
        user: [existsSync(usersFile) ? usersFile : ""],
      };
      const first = order.map((source) => sources[source]).find((values) => values.length > 0) ?? [];
      return first.flatMap((value) => [option, trusted.locate(value)]);
    });
  }

  #userSettings(): object {
    // Any folder with no project in it will do.
    return SettingsManager.create(agentDir()).getGlobalSettings();
  }
}
