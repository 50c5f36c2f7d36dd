// HTML in which every value is escaped unless it is itself markup, and the pieces that sections share.

import { visible } from "../../../text/visible.ts";
import type { Mark } from "../facts.ts";

export interface Markup {
  readonly source: string;
}

export type Content = Markup | string | number | false | null | undefined | Content[];

const UNGROUPED_ITEMS = 100;
const MIN_GROUP_SIZE = 100;
const MAX_GROUPS = 10;

function sourceOf(content: Content): string {
  if (content === false || content === null || content === undefined) return "";
  if (Array.isArray(content)) return content.map(sourceOf).join("");
  if (typeof content === "object") return content.source;
  return visible(String(content)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A template's own line breaks and indents are only for the reader of the code, and are dropped. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return { source: parts.map((part, index) => part.replace(/\n\s*/g, " ") + sourceOf(values[index])).join("") };
}

export function sign({ tone, sign }: Mark): Markup {
  return html`<span class="sign ${tone}" aria-hidden="true">${sign}</span>`;
}

export function section(id: string, title: string, aside: Content, body: Content): Markup {
  return html`<section id="${id}"><header><h2>${title}</h2><p>${aside}</p></header>${body}</section>`;
}

/** A long list comes in closed groups, which a browser does not lay out until they are opened. */
export function grouped<T>(items: T[], titleOf: (first: T, last: T) => string, render: (item: T) => Markup): Content {
  if (items.length <= UNGROUPED_ITEMS) return items.map(render);
  const size = MIN_GROUP_SIZE * Math.ceil(items.length / MIN_GROUP_SIZE / MAX_GROUPS);
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) => {
    const group = items.slice(index * size, (index + 1) * size);
    return html`<details class="row group">
      <summary><span class="grow">${titleOf(group[0] as T, group.at(-1) as T)}</span></summary>
      ${group.map(render)}
    </details>`;
  });
}
