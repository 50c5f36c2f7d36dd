// The sections on a pipeline's stages, and on the tasks of a backlog or a team.

import type { Goal, TaskStage } from "../../../protocol/types.ts";
import { factsOfTask, tallyOf, tasksOf } from "../../../text/describe-tasks.ts";
import { number } from "../../../text/figures.ts";
import { type Mark, markOfStage, pipelineStagesOf, STAGES } from "../facts.ts";
import { plain } from "../words.ts";
import { type Content, grouped, html, type Markup, section, sign } from "./markup.ts";

function row(task: TaskStage, mark: Mark, { usage }: Goal): Markup {
  const { id, title, reason, tree } = task;
  const facts = [id, ...factsOfTask(task, usage.estimated), tree && `work kept in the tree ${tree.slice(0, 12)}`];
  return html`<div class="row"><div class="line">
    ${sign(mark)}
    <span class="grow"><span class="text name">${title}</span>
      <small><b class="${mark.tone}">${mark.label}</b> · ${facts.filter(Boolean).join(" · ")}</small>
      ${reason && html`<span class="text reasons">${plain(reason.message)}</span>`}</span>
  </div></div>`;
}

function card(items: TaskStage[], render: (item: TaskStage) => Markup): Markup {
  return html`<div class="card">${grouped(items, (first, last) => `${first.id} … ${last.id}`, render)}</div>`;
}

export function stagesSection(goal: Goal): Content {
  const stages = pipelineStagesOf(goal);
  const complete = stages.filter(({ state }) => state === "complete").length;
  const body = card(stages, (stage) => row(stage, markOfStage(stage), goal));
  return stages.length > 0 && section("stages", "Stages", `${complete} of ${stages.length} complete`, body);
}

/** Those that were set aside need the reader, so they come first and apart. */
export function taskSections(goal: Goal): Content {
  const tasks = tasksOf(goal);
  const setAside = tasks.filter(({ state }) => state === "blocked");
  const others = tasks.filter(({ state }) => state !== "blocked");
  const list = (items: TaskStage[]): Markup => card(items, (task) => row(task, STAGES[task.state], goal));
  return [
    setAside.length > 0 && section("set-aside", "Tasks that were set aside", number(setAside.length), list(setAside)),
    others.length > 0 && section("tasks", "Tasks", tallyOf(tasks), list(others)),
  ];
}
