// JSON files that people write. They may hold comments, trailing commas and a byte order mark.
import { readFileSync } from "node:fs";
import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { describeIssue } from "../protocol/errors.ts";
import type { GoalFile, GoalSpec } from "../protocol/types.ts";
import { findIssue } from "../protocol/validate.ts";
import { decodeFile } from "./decode.ts";

interface Files {
  GoalFile: GoalFile;
}

export function readGoalFile(path: string): GoalSpec {
  const { $schema: _, ...spec } = parseJsonFile("GoalFile", path, decodeFile(path, readFileSync(path)));
  return spec;
}

export function faultAt(name: string, text: string, offset: number, cause: string): Error {
  const lines = text
    .slice(0, offset)
    .replace(/^\ufeff/, "")
    .split(/\r\n?|\n/);
  return new Error(`${name}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}: ${cause}`);
}

/** The nodes have their offsets in `text`. A fault is thrown with its line, column and cause. */
export function parseJsonTree(name: string, text: string): Node {
  const errors: ParseError[] = [];
  const tree = parseTree(text.replace(/^\ufeff/, " "), errors, { allowTrailingComma: true });
  const [error] = errors;
  if (tree && !error) return tree;
  const cause = printParseErrorCode(error?.error ?? 4)
    .replace(/(?<=.)[A-Z]/g, " $&")
    .toLowerCase();
  const found = JSON.stringify(text.slice(error?.offset).slice(0, 20));
  const where = found === '""' ? "the end of the file" : found;
  throw faultAt(name, text, error?.offset ?? 0, `not valid JSON: ${cause} at ${where}`);
}

/** Parses a file, and holds it to its schema. */
export function parseJsonFile<K extends keyof Files>(kind: K, name: string, text: string): Files[K] {
  const tree = parseJsonTree(name, text);
  // The parser's own objects have no prototype.
  const value: Files[K] = JSON.parse(JSON.stringify(getNodeValue(tree)));
  const issue = findIssue(kind, value);
  if (!issue) return value;
  const path = issue.path
    .split("/")
    .slice(1)
    .map((key) => (/^\d+$/.test(key) ? Number(key) : key));
  const node = findNodeAtLocation(tree, path) ?? findNodeAtLocation(tree, path.slice(0, -1));
  throw faultAt(name, text, node?.offset ?? 0, describeIssue(issue));
}
