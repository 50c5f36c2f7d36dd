// Temporal's development server, on loopback. It keeps its data in a file, so it can be restarted.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

export class DevServer {
  #port = 0;
  #folder: string | undefined;
  #child: ChildProcess | undefined;

  readonly #args: string[];

  /** `args` go to `temporal server start-dev`. */
  constructor(...args: string[]) {
    this.#args = args;
  }

  get address(): string {
    return `127.0.0.1:${this.#port}`;
  }

  async start(): Promise<void> {
    this.#port ||= await freePort();
    this.#folder ??= mkdtempSync(join(tmpdir(), "goalctl-server-"));
    const where = ["--ip", "127.0.0.1", "--port", String(this.#port), "--db-filename", join(this.#folder, "db")];
    const env = { PATH: process.env.PATH, HOME: this.#folder };
    const child = spawn("temporal", ["server", "start-dev", "--headless", ...where, ...this.#args], {
      env,
      stdio: ["ignore", "pipe", "ignore"],
    });
    this.#child = child;
    await new Promise<void>((resolve, reject) => {
      child.on("error", reject).on("exit", (code) => reject(new Error(`The Temporal server ended with code ${code}.`)));
      child.stdout.on("data", (text) => String(text).includes(`:${this.#port}`) && resolve());
    });
  }

  async kill(): Promise<void> {
    if (this.#child?.kill("SIGKILL")) await once(this.#child, "exit");
  }

  async remove(): Promise<void> {
    await this.kill();
    if (this.#folder) rmSync(this.#folder, { recursive: true, force: true });
  }
}
