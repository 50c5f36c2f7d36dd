// Brings what is known of a watched file up to date, and stores its content if that is new.
import { Disk, type Stats, settledStamp, stampOf } from "./disk.ts";
import { modeOf } from "./first-state.ts";
import { quoted } from "./names.ts";
import { BATCH_BYTES, idOf, isSame, MODE, ObjectWriter } from "./objects.ts";
import { attemptGit, type GoalRepository, git, lines } from "./repository.ts";
import { looksLikeSecret, SECRET_HEAD_BYTES } from "./rules.ts";
import { storeSecret } from "./secrets.ts";
import type { Watched } from "./state.ts";

export function gone(file: Watched): Watched {
  return { ...file, entry: undefined, stamp: "" };
}

export class Scanner {
  readonly objects: ObjectWriter;
  readonly #repository: GoalRepository;
  readonly #disk: Disk;
  readonly #trustsModes: boolean;

  constructor(repository: GoalRepository, disk: Disk, trustsModes: boolean) {
    this.objects = new ObjectWriter(repository);
    this.#repository = repository;
    this.#disk = disk;
    this.#trustsModes = trustsModes;
  }

  /** A file that cannot be read stays as it was last seen. Check output that has changed becomes work. */
  async scan(path: string, file: Watched): Promise<Watched> {
    const stats = this.#disk.file(path);
    if (!stats) return this.#disk.stats(path) === "unreadable" ? file : gone(file);
    if (file.stamp === stampOf(stats)) return file;

    const isBig = stats.size > BATCH_BYTES;
    const content = this.#disk.read(path, isBig ? SECRET_HEAD_BYTES : undefined);
    if (typeof content === "string") return content === "missing" ? gone(file) : file;
    const stamp = settledStamp(stats, this.#disk.startedAt);
    const mode = this.#modeOf(stats, file);

    // A secret stays one when the model adds it to git, so that it gets into no diff.
    const mayBeSecret = stats.isFile() && (!file.isTracked || file.kind === "secret");
    if (mayBeSecret && looksLikeSecret(path, content)) {
      const whole = isBig ? this.#disk.read(path) : content;
      if (typeof whole === "string") return file;
      const id = idOf(this.#repository, whole);
      if (file.kind !== "secret" || id !== file.entry?.id) storeSecret(this.#repository, id, whole);
      return { ...file, kind: "secret", entry: { mode, id }, stamp };
    }

    const id = isBig ? await this.#storeBigFile(path) : idOf(this.#repository, content);
    if (!id) return gone(file);
    if (file.kind !== "secret" && isSame({ mode, id }, file.entry)) return { ...file, stamp };
    if (!isBig) await this.objects.addBlob(content);
    return { ...file, kind: "work", entry: { mode, id }, stamp };
  }

  #modeOf(stats: Stats, { entry }: Watched): string {
    if (this.#trustsModes || stats.isSymbolicLink()) return modeOf(stats);
    return entry?.mode === MODE.executable ? MODE.executable : MODE.file;
  }

  /** undefined if the file has vanished. */
  async #storeBigFile(path: string): Promise<string | undefined> {
    const args = ["hash-object", "-w", "--no-filters", "--stdin-paths"];
    const options = { input: `${quoted(path)}\n` };
    const { ok, stdout } = await attemptGit(this.#repository, args, options);
    if (ok) return lines(stdout)[0];
    // Git also fails on a file that shrinks while it is read, so it gets a second try.
    const isThere = new Disk(this.#repository.cwd).file(path);
    return isThere && lines(await git(this.#repository, args, options))[0];
  }
}
