// What watching costs: the same worker goal, with goal/activity on and off.
import { bash, type Responder } from "../src/testing/index.ts";
import { forAttempts, goalPi, inTurns, inWorkspace, ratio, timed } from "./measure.ts";

const ATTEMPTS = 5;
const CALLS = 20;
const ROUNDS = 7;

/** Each turn has text, and a call whose result is long enough to be cut. */
const talkative: Responder = ({ body, index }) =>
  body.messages.filter(({ role }) => role === "tool").length < CALLS
    ? { ...bash(`seq 1000; echo ${index}`), text: "Looking at the next part. ".repeat(20) }
    : "Still failing.";

export function activityCost(): Promise<void> {
  return inWorkspace({ script: { worker: talkative } }, async (space) => {
    space.model.isRecording = false;
    const run = async (activity: boolean): Promise<number> => {
      await using pi = await goalPi(space);
      let items = 0;
      pi.on("goal/activity", () => items++);
      await pi.request("initialize", { activity });
      const time = await timed(() => pi.run(forAttempts(ATTEMPTS, { mode: "worker", evaluator: false })));
      if (activity ? items < 3 * ATTEMPTS * CALLS : items > 0) throw new Error(`${items} items of activity came.`);
      return time;
    };
    const [on = 0, off = 0] = await inTurns(
      ROUNDS,
      () => run(true),
      () => run(false),
    );
    ratio("A worker goal with `goal/activity` on, to the same with it off", on, off, 1.1);
  });
}
