// Follows the checks' commands through package scripts, Makefiles and shell scripts, as those were at the baseline.
import { basename, dirname, isAbsolute, join, relative } from "node:path";
import { isExpectation, isRunnerConfig, MAKEFILES, usesTestRunner } from "../kinds.ts";
import { scriptsOf } from "../parts/package-json.ts";
import type { TreeFiles } from "../tree-files.ts";
import { parseMakefile } from "./makefile.ts";
import { isCheckWord, isOwnScript, isShellScript, isTestRunner } from "./own-script.ts";
import { type Command, commandsIn } from "./shell.ts";

const SHELL = /^((ba|da|z)?sh|\.|source)$/;
const INTERPRETER = /^(node|tsx|ts-node|deno|bun|python[\d.]*|ruby|perl|php|lua|\$\{?\w+\}?)$/;
const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun|turbo|lerna|nx|run-[sp]|npm-run-all)$/;
const ALL_PACKAGES = /^(--workspaces?|-ws?|-r|--recursive|--filter|workspaces?|turbo|lerna|nx)(=|$)/;
const SETUP_OPTION = /^(-[cr]|--(config|require|import|file|setup\w*|test-reporter|test-global-setup))$/;
const SETUP_SETTING =
  /\b(?:setupFiles\w*|globalSetup|testEnvironment|testRunner|runner|preset|require|file)["']?\s*:\s*(\[[^\]]*\]|\S+)/g;

interface Context {
  folder: string;
  isRunAsTest: boolean;
}

export class Trace {
  /** The checks' own scripts that the baseline has, and the places where a new file would be used in their stead. */
  readonly scripts = new Set<string>();
  /** Every argument that could be a path, as one. */
  readonly named = new Set<string>();
  /** The arguments with which a runner may pick tests by a part of their path. */
  readonly filters = new Set<string>();
  /** The manifests that had a script which a check runs. */
  readonly manifests = new Set<string>();
  /** By manifest, the scripts that a check runs and the baseline lacks. */
  readonly newPackageScripts = new Map<string, Set<string>>();
  /** By Makefile, the text of such rules. */
  readonly newRules = new Map<string, string>();
  /** The folders in which commands run. */
  readonly folders = new Set(["."]);
  runsAllPackages = false;

  readonly #cwd: string;
  readonly #before: TreeFiles;
  readonly #now: TreeFiles;
  readonly #seen = new Set<string>();

  private constructor(cwd: string, before: TreeFiles, now: TreeFiles) {
    this.#cwd = cwd;
    this.#before = before;
    this.#now = now;
  }

  static async of(checks: string[], cwd: string, before: TreeFiles, now: TreeFiles): Promise<Trace> {
    const trace = new Trace(cwd, before, now);
    for (const check of checks) await trace.#script(check, { folder: ".", isRunAsTest: false });
    const configs = before.paths.filter((path) => isRunnerConfig(path) && trace.folders.has(dirname(path)));
    for (const config of [...configs, ...trace.manifests]) await trace.#setupFilesIn(config);
    return trace;
  }

  #isNew(key: string): boolean {
    return !this.#seen.has(key) && !!this.#seen.add(key);
  }

  /** A variable before a path mostly stands for the project's folder. */
  #pathOf(word: string, folder: string): string {
    const path = word.replace(/^(\$\{?\w+\}?|<rootDir>)\//, "").replace(/::.*|(?<=.)\/(\.\.\.)?$/, "");
    return isAbsolute(path) ? relative(this.#cwd, path) || "." : join(folder, path);
  }

  async #script(text: string, context: Context): Promise<void> {
    let { folder } = context;
    for (const command of commandsIn(text)) {
      const [program, target = "$HOME"] = command.words;
      if (program === "cd" && !target.includes("$")) folder = this.#pathOf(target, folder);
      this.folders.add(folder);
      this.named.add(folder);
      await this.#command(command, { ...context, folder });
    }
  }

  async #command(command: Command, context: Context): Promise<void> {
    const [first = "", ...rest] = command.words;
    const args = rest.flatMap((word) => /^(--[\w-]+)=(.*)/s.exec(word)?.slice(1) ?? word);
    const program = basename(first);
    for (const word of [first, ...args]) this.named.add(this.#pathOf(word, context.folder));

    if (isTestRunner(command)) await this.#runner(args, context);
    if (program === "make" || program === "gmake") return this.#make(args, context);
    if (PACKAGE_MANAGER.test(program) || (program === "node" && args[0] === "--run")) {
      return this.#packageManager([program, ...args], context);
    }
    if (program === "diff" || program === "cmp") {
      for (const word of args) if (isExpectation(word)) this.#own(this.#pathOf(word, context.folder));
      return;
    }
    const inline = SHELL.test(program) ? args.findIndex((word) => /^-\w*c$/.test(word)) : -1;
    if (inline >= 0) return this.#script(args[inline + 1] ?? "", context);
    if (!SHELL.test(program) && !INTERPRETER.test(program)) {
      return first.includes("/") ? this.#run(first, args, command, context) : undefined;
    }
    const isFile = (word: string): boolean =>
      [this.#before, this.#now].some((tree) => tree.has(this.#pathOf(word, context.folder)));
    const at = args.findIndex((word, index) => isFile(word) && !SETUP_OPTION.test(args[index - 1] ?? ""));
    // The files after `-m` or `-e` are another program's input.
    if (at >= 0 && !args.slice(0, at).some((word) => /^-[mecp]$/.test(word) && !SHELL.test(program))) {
      await this.#run(args[at] ?? "", args.slice(at + 1), command, context);
    }
  }

  #own(path: string): void {
    if (this.#before.has(path)) this.scripts.add(path);
  }

  async #run(word: string, args: string[], command: Command, context: Context): Promise<void> {
    const path = this.#pathOf(word, context.folder);
    const content = await (this.#before.has(path) ? this.#before : this.#now).read(path);
    if (!isOwnScript(path, content, { ...command, args, isRunAsTest: context.isRunAsTest })) return;
    this.#own(path);
    if (!isShellScript(path, content) || !this.#isNew(path)) return;
    const besideItself = content.replace(
      /\$\(dirname "?\$\{?(0|BASH_SOURCE\S*?)\}?"?\)/g,
      relative(context.folder, dirname(path)) || ".",
    );
    await this.#script(besideItself, { ...context, isRunAsTest: false });
  }

  async #runner(args: string[], { folder }: Context): Promise<void> {
    for (const [index, word] of args.entries()) {
      const path = this.#pathOf(word, folder);
      if (SETUP_OPTION.test(args[index - 1] ?? "") || usesTestRunner(await this.#before.read(path))) this.#own(path);
      if (/^\w[\w./-]{2,}$/.test(word) && !/^(run|test|pytest|unittest|discover)$/.test(word)) this.filters.add(word);
    }
  }

  async #setupFilesIn(config: string): Promise<void> {
    for (const [, value = ""] of (await this.#before.read(config)).matchAll(SETUP_SETTING)) {
      for (const word of value.split(/["'`,\s[\]]+/)) {
        // In a manifest, `require` names the package's own entry point.
        if (basename(config) !== "package.json" || /setup/i.test(word)) this.#own(this.#pathOf(word, dirname(config)));
      }
    }
  }

  async #packageManager(words: string[], context: Context): Promise<void> {
    const own = words.includes("--") ? words.slice(0, words.indexOf("--")) : words;
    const prefix = own.findIndex((word) => /^(--prefix|--dir|--cwd|-C)$/.test(word));
    const folder = prefix < 0 ? context.folder : this.#pathOf(own[prefix + 1] ?? ".", context.folder);
    const names = own.slice(1).map((word) => (word === "t" ? "test" : word));
    const manifests = [join(folder, "package.json")];
    if (own.some((word) => ALL_PACKAGES.test(word))) {
      this.runsAllPackages = true;
      manifests.push(...this.#now.paths.filter((path) => /(?<!node_modules\/.*)\/package\.json$/.test(path)));
    }
    for (const manifest of manifests) {
      for (const name of names) await this.#packageScript(manifest, name, context.isRunAsTest);
    }
  }

  async #packageScript(manifest: string, name: string, isRunAsTest: boolean): Promise<void> {
    if (!this.#isNew(`${manifest}\0${name}`)) return;
    let scripts = scriptsOf(await this.#before.read(manifest));
    const steps = [`pre${name}`, name, `post${name}`];
    if (scripts.has(name)) this.manifests.add(manifest);
    else {
      scripts = scriptsOf(await this.#now.read(manifest));
      if (!scripts.has(name)) return;
      this.newPackageScripts.set(manifest, new Set([...(this.newPackageScripts.get(manifest) ?? []), ...steps]));
    }
    for (const step of steps) {
      const text = scripts.get(step) ?? "";
      // Of several commands, some only build what the others test.
      const isTest = step === name && (isRunAsTest || isCheckWord(name)) && commandsIn(text).length === 1;
      await this.#script(text, { folder: dirname(manifest), isRunAsTest: isTest });
    }
  }

  async #make(args: string[], context: Context): Promise<void> {
    const optionValue = (option: RegExp): string | undefined =>
      args.find((_, index) => option.test(args[index - 1] ?? ""));
    const [directory, file] = [optionValue(/^(-C|--directory)$/), optionValue(/^(-f|--file)$/)];
    const folder = this.#pathOf(directory ?? ".", context.folder);
    const candidates = (file ? [file] : MAKEFILES).map((name) => this.#pathOf(name, folder));
    const path = candidates.find(this.#before.has) ?? candidates.find(this.#now.has);
    if (!path) return;
    const main = await this.#before.read(path);
    const includes = parseMakefile(main).includes.map((name) => this.#pathOf(name, folder));
    const { rules } = parseMakefile([main, ...(await this.#before.readAll(includes))].join("\n"));
    const current = parseMakefile(await this.#now.read(path)).rules;

    const visit = async (target: string): Promise<void> => {
      if (!this.#isNew(`${path}\0${target}`)) return;
      const rule = rules.get(target) ?? (this.#before.has(join(folder, target)) ? undefined : current.get(target));
      if (rule && !rules.has(target)) this.newRules.set(path, `${this.newRules.get(path) ?? ""}\n${rule.text}`);
      else if (this.#before.has(path) && (rule || !current.has(target))) {
        for (const script of [...candidates, ...includes]) this.scripts.add(script);
      }
      if (!rule) return;
      // A file that an old rule needs may come from a pattern rule, which a new rule must not displace.
      const isNewRule = !rules.has(target);
      for (const next of rule.prerequisites) if (rules.has(next) || (isNewRule && current.has(next))) await visit(next);
      await this.#script(rule.recipe, {
        folder,
        isRunAsTest: isCheckWord(target) && commandsIn(rule.recipe).length === 1,
      });
    };
    const targets = args.filter((word) => !/^-|=|^\d+$/.test(word) && word !== directory && word !== file);
    for (const target of targets.length > 0 ? targets : [...rules.keys(), ...current.keys()].slice(0, 1))
      await visit(target);
  }
}
