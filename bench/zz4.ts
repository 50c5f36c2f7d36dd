// @ts-nocheck
import { CONTROL, WORK } from "./features.ts";
import { scaleOf } from "./scale.ts";

const only = process.argv[2];
await scaleOf(
  [...CONTROL, ...WORK]
    .filter((f) => new RegExp(only).test(f.name))
    .map((f) => (process.env.BIG ? { ...f, sizes: f.sizes.slice(1) } : f))
    .map((f) => (process.env.TOP ? { ...f, sizes: f.sizes.slice(2) } : f)).map(f=>({...f,onlyBy:process.env.WAY??f.onlyBy})),
);
