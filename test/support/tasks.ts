// For tests of backlogs: task files, and workers that go by the task that they are given.
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { bash, report } from "pi-goalctl/testing";

export const BACKLOG = { objective: "Every story", mode: "backlog", evaluator: false };

/** A prd.json. A string is a story with that id. */
export function prd(stories, branchName = "work") {
  const userStories = stories.map((story) => {
    const { id, ...more } = typeof story === "string" ? { id: story } : story;
    return { id, title: `Write ${id}`, passes: false, ...more };
  });
  return `${JSON.stringify({ branchName, userStories }, null, 2)}\n`;
}

/** A task with no file, which is done once its file exists. */
export const task = (id, more = {}) => ({
  id,
  title: `Write ${id}`,
  criteria: [{ text: "It exists", check: `test -f ${id}` }],
  ...more,
});

export const storyOf = ({ text }) => /<story>\n([\w-]+)/.exec(text)?.[1] ?? "closing";
export const isFirstTurn = ({ body }) => !body.messages.some(({ role }) => role === "assistant");

/**
 * Each worker makes one move and reports `complete`. `moves` has a task's moves by its id, the last one for ever.
 * A string is a shell command. A task with none writes the file that has its name.
 */
export function workers(moves = {}) {
  const begun = [];
  const respond = async (request) => {
    const id = storyOf(request);
    if (!isFirstTurn(request)) return report("complete", { note: `Notes on ${id}.` });
    const own = moves[id] ?? [`echo ${id} > ${id}`];
    const move = own[Math.min(begun.filter((other) => other === id).length, own.length - 1)];
    begun.push(id);
    const made = typeof move === "function" ? await move(request) : move;
    return typeof made === "string" ? bash(made) : made;
  };
  return Object.assign(respond, { begun });
}

export const states = (goal) => goal.stages.map(({ id, state }) => `${id} ${state}`).join(", ");
export const titles = (kit, revision = "HEAD") =>
  kit.git("log", "--format=%s", revision).split("\n").reverse().slice(1);
export const filesIn = (kit, revision = "HEAD") => kit.git("ls-tree", "-r", "--name-only", revision).split("\n");

export function hook(kit, name, text) {
  kit.write(`.git/hooks/${name}`, `#!/bin/sh\n${text}\n`);
  chmodSync(join(kit.cwd, ".git/hooks", name), 0o755);
}

export async function resumed(client, params) {
  await client.resume(params);
  return (await client.wait()).goal;
}
