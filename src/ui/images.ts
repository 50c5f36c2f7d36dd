import type { Call, Image } from "../protocol/types.ts";
import type { CommandContext } from "./context.ts";

/** Runs a command whose goal or steer takes `images` along. Says so if the command had no use for them. */
export async function runWithImages(
  context: CommandContext,
  images: Image[],
  run: (context: CommandContext) => Promise<void>,
): Promise<void> {
  let wereUsed = false;
  const call: Call = (method, params, options) => {
    const takesThem = method === "goal/create" || method === "goal/steer";
    wereUsed ||= takesThem;
    return context.call(method, takesThem ? { ...params, images } : params, options);
  };
  await run({ ...context, call });
  if (!wereUsed) context.say("The images were not used. Send them with a new goal, or with /goal steer.", "warning");
}
