// A goal's report as one file: for programs, for a pull request, or for a browser.

import { extname } from "node:path";
import { UsageError } from "../../text/options.ts";
import { HIDDEN_CHARACTERS, hexOf, visible } from "../../text/visible.ts";
import type { ReportData } from "./data.ts";
import { renderHtml } from "./html/page.ts";
import { renderMarkdown } from "./markdown/document.ts";

export type { ReportData };

const JSON_VERSION = 1;
const RENDERERS = { json: renderJson, md: renderMarkdown, html: renderHtml };

export type ReportFormat = keyof typeof RENDERERS;

export function reportFormatOf(path: string): ReportFormat {
  const format = extname(path).slice(1).toLowerCase();
  if (Object.hasOwn(RENDERERS, format)) return format as ReportFormat;
  throw new UsageError(`A report's file name must end in .json, .md or .html, and "${visible(path)}" does not.`);
}

export function renderReport(data: ReportData, format: ReportFormat): string {
  return RENDERERS[format](data);
}

function renderJson({ goal, attempts, diff }: ReportData): string {
  const changes = diff && { files: diff.files, patch: diff.patch, truncated: diff.truncated };
  const json = JSON.stringify({ version: JSON_VERSION, goal, attempts, diff: changes }, null, 2);
  // The escapes lose nothing, and make the file safe to print.
  return `${json.replace(HIDDEN_CHARACTERS, (character) => `\\u${hexOf(character)}`)}\n`;
}
