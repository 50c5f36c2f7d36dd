// Text and times as every format of the report writes them.

import { stripVTControlCharacters } from "node:util";

/** A program's output or a model's words, without a terminal's colours and with plain line ends. */
export function plain(text: string): string {
  return stripVTControlCharacters(text).replace(/\r\n?/g, "\n").replace(/^\n+/, "").trimEnd();
}

export function moment(iso: string): string {
  const date = new Date(iso);
  return Number.isNaN(date.getTime()) ? iso : `${date.toISOString().slice(0, 16).replace("T", " ")} UTC`;
}
