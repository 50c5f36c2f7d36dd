// Markdown checklists, such as fix_plan.md and spec-kit's tasks.md. A box inside another item is part of that task.
import { parser } from "@lezer/markdown";
import type { FileTask, TaskFile } from "../../controller/ports/task-files.ts";
import { idMaker, type Listed, taskFileOf } from "./listing.ts";

/** Beside GitHub's two, people write `[-]` for a task that is dropped, and `[~]` or `[/]` for one that is begun. */
const BOX = /^(\s*)\[( *|[xX✓✔~/>!?-]| [xX]|[xX] )\](?=\s+\S|[^\s(:[])/;
const ID = /^[*`[]*([A-Za-z]{1,8}-?\d+(?:\.\d+)*[a-z]?)[*`\]:.]*\s+/;
const IS_PARALLEL = /^(\[[^\]]*\]\s*)*\[P\]/i;
const DEPENDS_ON = /\bdepends on:? ([^)\n]+)/i;

interface Box {
  /** Of what stands between the brackets. */
  from: number;
  to: number;
  sign: string;
}

interface Item {
  from: number;
  to: number;
  heading: string;
  box: Box;
  inner: Box[];
}

const isTicked = ({ sign }: Box): boolean => /[x✓✔]/i.test(sign);

/** The parser knows neither a byte order mark nor a carriage return. Their stand-ins keep every offset. */
function withPlainLineEnds(text: string): string {
  return text
    .replace(/^\ufeff/, " ")
    .replaceAll("\u00a0", " ")
    .replaceAll("\r\n", " \n")
    .replaceAll("\r", "\n");
}

function itemsOf(text: string): Item[] {
  const items: Item[] = [];
  let heading = "";
  parser.parse(text).iterate({
    enter({ name, from, to, node }) {
      if (name.includes("Heading"))
        heading = text
          .slice(from, to)
          .replace(/^#+|\n[-=\s]+$/g, "")
          .trim();
      const start = name === "ListItem" ? node.getChild("ListMark")?.to : undefined;
      const [, gap, sign] = (start !== undefined && BOX.exec(text.slice(start, to))) || [];
      if (start === undefined || gap === undefined || sign === undefined) return;
      const inside = start + gap.length + 1;
      const box = { from: inside, to: inside + sign.length, sign };
      const outer = items.at(-1);
      if (outer && from < outer.to) outer.inner.push(box);
      else items.push({ from, to, heading, box, inner: [] });
    },
  });
  return items;
}

function textAround(text: string, items: Item[]): string {
  const starts = [0, ...items.map(({ to }) => to)];
  const parts = starts.map((start, index) => text.slice(start, items[index]?.from).trim());
  return parts.filter(Boolean).join("\n\n");
}

export function parseChecklist(path: string, raw: string): TaskFile {
  const text = withPlainLineEnds(raw);
  const items = itemsOf(text);
  const tick = items.find(({ box }) => /^x$/i.test(box.sign))?.box.sign ?? "x";
  const makeId = idMaker();
  const earlier = new Set<string>();
  let group = 0;
  let parallelUnder: string | undefined;

  const listed = items.map(({ to, heading, box, inner }): Listed => {
    const lines = text
      .slice(box.to + 1, to)
      .trim()
      .split("\n");
    const [first = "", ...rest] = lines.map((line) => line.trimEnd());
    const ownId = ID.exec(first)?.[1];
    const title = first.replace(ID, "");
    const isParallel = IS_PARALLEL.test(title);
    if (!isParallel || parallelUnder !== heading) group++;
    parallelUnder = isParallel ? heading : undefined;
    const task: FileTask = {
      id: makeId(title, ownId),
      hasOwnId: ownId !== undefined,
      title: isParallel ? title.replace(/\[P\]\s*/i, "") : title,
      description: [...rest, ...(heading ? [`It is listed under: ${heading}`] : [])].join("\n"),
      criteria: [],
      dependsOn: (DEPENDS_ON.exec(first)?.[1]?.match(/[\w-]+/g) ?? []).filter((id) => earlier.has(id)),
      state: isTicked(box) ? "complete" : box.sign === "-" ? "skipped" : "pending",
      group,
    };
    if (ownId) earlier.add(task.id);
    const boxes = [box, ...inner.filter(({ sign }) => sign !== "-")];
    const mark: Listed["mark"] = (isDone) =>
      boxes.filter((one) => isTicked(one) !== isDone).map(({ from, to }) => ({ from, to, text: isDone ? tick : " " }));
    return { task, mark };
  });
  const about = textAround(text, items).replace(/ +$/gm, "");
  return taskFileOf(path, { text: raw, branchName: undefined, about }, listed);
}
