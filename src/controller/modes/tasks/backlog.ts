// A backlog: what each of its tasks is told and judged on, and how it ends.
import { numbered } from "../../../goal/spec.ts";
import type { GoalState } from "../../../goal/state.ts";
import { namesOf } from "../../../goal/tasks/order.ts";
import { CLOSING, queueOf, tasksThatAre } from "../../../goal/tasks/queue.ts";
import { fenced, paragraphs, prompt } from "../../../prompts/index.ts";
import type { Criterion, LimitsSpec } from "../../../protocol/types.ts";
import { oneLine, truncate } from "../../../text/strings.ts";
import type { ControllerContext } from "../../context.ts";
import { repeatableChecks } from "../../verification/checks.ts";
import { landingBranch } from "../../work/branch.ts";
import type { TaskBrief, TaskSource, WorkMode } from "../mode.ts";
import { storedFile } from "./backlog-list.ts";
import { edits, editsMeanwhile, landed, notesOf, ownFiles, record, refresh } from "./backlog-marks.ts";
import { openBacklog, usersFile, validateBacklog } from "./backlog-start.ts";
import { assertUnclaimed } from "./claims.ts";
import { queueOfFormat1Backlog } from "./format-1.ts";

const NOTES_CHARS = 8000;
const STORY_CHARS = 100_000;

interface Story {
  title: string;
  /** With its id, if the user gave it one. */
  heading: string;
  description?: string | undefined;
  criteria: Criterion[];
  limits?: LimitsSpec | undefined;
}

/** The criteria of a task that was given directly. Only those can have checks. */
function givenCriteria({ spec }: GoalState, id: string): Criterion[] {
  const { criteria = [] } = spec.backlog?.tasks?.find((task) => task.id === id) ?? {};
  return numbered(criteria).map((criterion) => ({ ...criterion, id: `${id}.${criterion.id}` }));
}

async function storyOf(context: ControllerContext, goal: GoalState, id: string): Promise<Story> {
  const given = goal.spec.backlog?.tasks?.find((task) => task.id === id);
  if (given) return { ...given, heading: `${id}: ${given.title}`, criteria: givenCriteria(goal, id) };
  const listed = (await storedFile(context, goal))?.tasks.find((task) => task.id === id);
  if (!listed) throw new Error(`Task ${id} is not in the backlog.`);
  const heading = listed.hasOwnId ? `${id}: ${listed.title}` : listed.title;
  return { ...listed, heading, criteria: listed.criteria.map((text, index) => ({ id: `${id}.${index + 1}`, text })) };
}

async function storyBrief(context: ControllerContext, goal: GoalState, id: string): Promise<TaskBrief> {
  const { title, heading, description, criteria, limits = {} } = await storyOf(context, goal, id);
  const objective = truncate(paragraphs(heading, description), STORY_CHARS);
  const checks = repeatableChecks([...goal.spec.criteria, ...criteria]);
  const unchecked = criteria.filter(({ check }) => !check);
  const isJudged = goal.spec.evaluator || checks.length === 0;
  const about = truncate((await storedFile(context, goal))?.about ?? "", NOTES_CHARS, 0.75);
  return {
    title,
    commitTitle: heading,
    limits,
    task: { objective, criteria: isJudged ? [...checks, ...unchecked] : checks },
    async assignment(step) {
      const notes = truncate(notesOf(step, goal) ?? goal.report, NOTES_CHARS, 0.25);
      const acceptance = unchecked.map((criterion) => `${criterion.id}: ${criterion.text}`).join("\n");
      return paragraphs(
        prompt("story", { story: fenced("story", objective) }),
        !isJudged && acceptance && fenced("acceptance", acceptance),
        about && prompt("about-backlog", { about: fenced("backlog", about) }),
        notes && prompt("learnings", { notes: fenced("notes", notes) }),
      );
    },
  };
}

/** The goal's own criteria, and the checks of every task that has landed. Each command runs once. */
export function closingCriteria(goal: GoalState): Criterion[] {
  const commands = new Set(goal.spec.criteria.map(({ check }) => check));
  const ofTasks = tasksThatAre(goal, "complete").flatMap(({ id }) => givenCriteria(goal, id));
  return [
    ...goal.spec.criteria,
    ...ofTasks.filter(({ check }) => check && !commands.has(check) && commands.add(check)),
  ];
}

function closingBrief(goal: GoalState): TaskBrief {
  const listOf = (state: "complete" | "skipped"): string => {
    const lines = tasksThatAre(goal, state).map(({ id, title }) => `${id}: ${title}`);
    return lines.length > 0 ? prompt(`tasks-${state}`, { tasks: truncate(lines.join("\n"), NOTES_CHARS) }) : "";
  };
  const tasks = paragraphs(listOf("complete"), listOf("skipped"));
  const title = goal.followUps.at(-1) ?? "Fix what the final verification found";
  return {
    title,
    commitTitle: title,
    limits: {},
    task: { objective: paragraphs(goal.spec.objective, tasks), criteria: closingCriteria(goal) },
    assignment: async () => prompt("closing", { tasks: fenced("tasks", tasks) }),
  };
}

const tasks: TaskSource = {
  ownFiles,
  record,
  landed,
  refresh,
  edits: editsMeanwhile,
  brief: async (context, goal, id) => (id === CLOSING ? closingBrief(goal) : storyBrief(context, goal, id)),

  async finish({ goal }, { verified, whyBehind }) {
    const skipped = tasksThatAre(goal, "skipped");
    if (skipped.length === queueOf(goal).tasks.length && goal.followUps.length === 0) {
      return { code: "manual", message: `Every task was skipped, so nothing was verified: ${namesOf(skipped)}.` };
    }
    if (!verified) return "verify";
    const behind = `${queueOf(goal).branch} is behind: the work is on ${landingBranch(goal)}, and goal/accept brings it.`;
    const sentences = [
      verified.message,
      skipped.length > 0 && `Skipped, and not part of that: ${namesOf(skipped)}.`,
      whyBehind && `${behind} ${oneLine(whyBehind, 300)}`,
    ];
    return { code: verified.code, message: sentences.filter(Boolean).join(" ") };
  },
};

export const backlog: WorkMode = {
  tasks,
  validate: validateBacklog,
  open: openBacklog,
  needsWorktree: async (context, goal) => !(await usersFile(context, goal))?.branchName,

  async resume(context, goal, onFailure) {
    await assertUnclaimed(context, goal, goal.queue?.branch);
    return goal.queue ? edits(context, goal, { mayReopen: true }) : queueOfFormat1Backlog(context, goal, onFailure);
  },
};
