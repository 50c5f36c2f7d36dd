// One set of cases for the three clients. The sockets stand in for Pis: they answer only what discovery asks.
import { execFile, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { readLines } from "../../src/text/lines.ts";
import CASES from "../fixtures/discovery/cases.json" with { type: "json" };
import { root } from "../support/kit.ts";

const script = (name) => root(`test/fixtures/discovery/${name}`);
const CLIENTS = {
  TypeScript: [process.execPath, script("find.js")],
  Python: ["python3", script("find.py")],
  Neovim: ["nvim", "--clean", "--cmd", `set runtimepath+=${root("clients/neovim")}`, "-l", script("find.lua")],
};

function answer(socket, { id, method }, is, session) {
  const send = (reply) => socket.write(`${JSON.stringify({ jsonrpc: "2.0", id, ...reply })}\n`);
  if (is === "silent") return;
  if (is === "babbling") socket.end("Welcome!\n42\nnull\n");
  else if (is === "refusing" || (is === "damaged" && method === "goal/get"))
    send({ error: { code: -32008, message: "No." } });
  else send({ result: method === "initialize" ? { session } : { goal: null, seq: 0 } });
}

/** Makes the case's folders and sockets in `base`, and returns where to look from. */
async function arrange(base, { git = [], files = [], links = {}, pis = [], from, home }, servers) {
  const at = (path) => join(base, path);
  for (const [link, target] of Object.entries(links)) {
    mkdirSync(at(target), { recursive: true });
    symlinkSync(at(target), at(link));
  }
  const folders = [from, ...git.map((top) => `${top}/.git`), ...files.map(dirname), ...pis.map((pi) => pi.in)];
  for (const folder of folders.filter((name) => name !== "gone")) mkdirSync(at(folder), { recursive: true });
  for (const file of files) writeFileSync(at(file), "");
  const sockets = join(at(home || ".pi/goalctl"), "sockets");
  for (const [index, { is, session = index, in: cwd }] of pis.entries()) {
    mkdirSync(sockets, { recursive: true });
    const server = createServer((socket) => {
      socket.on("error", () => {});
      readLines(socket, (line) => answer(socket, JSON.parse(line), is, { id: `${session}`, file: null, cwd: at(cwd) }));
    });
    const draft = join(sockets, `${index}.new`);
    await once(server.listen(draft), "listening");
    if (is !== "starting") renameSync(draft, join(sockets, `${index}.sock`));
    if (is === "dead") server.close();
    else servers.push(server);
  }
  return { cwd: at(from), env: { HOME: base, PI_GOALCTL_HOME: home && at(home) } };
}

for (const [name, [program, ...args]] of Object.entries(CLIENTS)) {
  const isMissing = spawnSync(program, ["--version"]).status !== 0 && !process.env.REQUIRE_ALL;
  test.skipIf(isMissing).concurrent(`${name} finds the right Pi`, async ({ onTestFinished }) => {
    // A socket's path is short.
    const base = realpathSync(mkdtempSync("/tmp/goalctl-"));
    const servers = [];
    onTestFinished(() => {
      for (const server of servers) server.close();
      rmSync(base, { recursive: true });
    });
    const places = await Promise.all(CASES.map((each, index) => arrange(join(base, `${index}`), each, servers)));
    const env = {
      PATH: process.env.PATH,
      HOME: base,
      LANG: "C.UTF-8",
      PYTHONPATH: root("clients/python/src"),
      PLACES: JSON.stringify(places),
    };
    const { stdout, stderr } = await promisify(execFile)(program, args, { env });
    const seen = JSON.parse(stdout).map(({ finds, lists }, index) => ({
      name: CASES[index].name,
      finds,
      lists: lists.map((socket) => Number.parseInt(basename(socket), 10)),
    }));
    expect(seen).toEqual(
      CASES.map(({ name, finds, pis = [], lists = [...pis.keys()] }) => ({ name, finds: `${finds}`, lists })),
    );
    expect(stderr).toBe("");
  });
}
