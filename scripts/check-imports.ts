// Holds every source file to the allow-lists in layers.ts. The folder to check is the argument, or this package.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { packagePath } from "../src/protocol/package.ts";
import { LAYERS } from "./layers.ts";

const IMPORT = /(?:^(?:import|export) [\w\s{},*$]* from |^import |\bimport\(\s*)"([^"]+)"/gm;
const root = process.argv[2] ?? packagePath();

function isWithin(target: string, entry: string): boolean {
  return entry.endsWith("*") ? target.startsWith(entry.slice(0, -1)) : `${target}/`.startsWith(`${entry}/`);
}

function faultsIn(file: string): string[] {
  const [layer] = Object.keys(LAYERS)
    .filter((entry) => isWithin(file, entry))
    .sort((a, b) => b.length - a.length);
  if (!layer) return [`${file} lies in no folder that scripts/layers.ts knows.`];
  const allowed = [layer, ...(LAYERS[layer] ?? [])];
  return [...readFileSync(join(root, file), "utf8").matchAll(IMPORT)]
    .map(([, name = ""]) => (name.startsWith(".") ? join(dirname(file), name) : name))
    .filter((target) => !allowed.some((entry) => isWithin(target, entry)))
    .map((target) => `${file} imports ${target}, which scripts/layers.ts does not allow in ${layer}.`);
}

const faults = ["src", "clients"]
  .flatMap((top) => readdirSync(join(root, top), { recursive: true, encoding: "utf8" }).map((name) => join(top, name)))
  .filter((file) => file.endsWith(".ts"))
  .flatMap(faultsIn);
for (const fault of faults) console.error(fault);
if (faults.length > 0) process.exitCode = 1;
