import { readFileSync } from "node:fs";
import { findNodeAtLocation, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { describeIssue } from "../protocol/errors.ts";
import type { BacklogFile, GoalFile, GoalSpec } from "../protocol/types.ts";
import { findIssue } from "../protocol/validate.ts";

interface Files {
  GoalFile: GoalFile;
  BacklogFile: BacklogFile;
}

/** The text of a JSON file, its byte order mark included. Throws unless the bytes are UTF-8. */
export function decodeJsonFile(name: string, bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new Error(`${name}: the file is not UTF-8 text. Save it as UTF-8.`);
  }
}

export function readGoalFile(path: string): GoalSpec {
  const { $schema: _, ...spec } = parseJsonFile("GoalFile", path, decodeJsonFile(path, readFileSync(path)));
  return spec;
}

/** Parses and validates a file that a user wrote. A fault is thrown with its line, column and cause. */
export function parseJsonFile<K extends keyof Files>(kind: K, name: string, raw: string): Files[K] {
  const text = raw.replace(/^\ufeff/, "");
  const refuse = (offset: number, cause: string): Error => {
    const lines = text.slice(0, offset).split(/\r\n?|\n/);
    return new Error(`${name}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}: ${cause}`);
  };
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { disallowComments: true });
  const [error] = errors;
  if (error || !tree) {
    const cause = printParseErrorCode(error?.error ?? 4)
      .replace(/(?<=.)[A-Z]/g, " $&")
      .toLowerCase();
    const found = JSON.stringify(text.slice(error?.offset).slice(0, 20));
    throw refuse(error?.offset ?? 0, `not valid JSON: ${cause} at ${found === '""' ? "the end of the file" : found}`);
  }
  const value: Files[K] = JSON.parse(text);
  const issue = findIssue(kind, value);
  if (!issue) return value;
  const path = issue.path
    .split("/")
    .slice(1)
    .map((key) => (/^\d+$/.test(key) ? Number(key) : key));
  const node = findNodeAtLocation(tree, path) ?? findNodeAtLocation(tree, path.slice(0, -1));
  throw refuse(node?.offset ?? 0, describeIssue(issue));
}
