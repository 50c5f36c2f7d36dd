import { DONE } from "./kit.ts";

/** Runs a goal on a new script, in a Pi that is already there. `lines` are for whoever does the work in its mode. */
export async function play(kit, lines, spec = {}) {
  const role = spec.mode === "worker" ? "worker" : "main";
  const from = kit.model.of(role).length;
  kit.model.script[role] = (request) => {
    const index = request.index - from;
    return typeof lines === "function" ? lines({ ...request, index }) : lines[index];
  };
  const goal = await kit.client.run({ ...DONE, ...spec, replace: true });
  return { goal, requests: kit.model.of(role).slice(from) };
}
