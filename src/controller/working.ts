// What only a session that works on its goal needs. One that just shows a stored goal never loads it.
export { Loop } from "./loop.ts";
export { stopEvent, storeStop, tellOfStop } from "./stopping.ts";
export { WorkHistory } from "./work-history.ts";
