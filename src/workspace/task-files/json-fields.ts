// Reads a JSON object's fields whatever their spelling: camel or snake case, in any letter case.
import { getNodeValue, type Node } from "jsonc-parser";

export interface Field {
  key: string;
  value: Node;
}

const plain = (key: string): string => key.toLowerCase().replace(/[\s_-]/g, "");

export function fieldsOf(node: Node): Field[] {
  const properties = node.type === "object" ? (node.children ?? []) : [];
  return properties.flatMap(({ children: [key, value] = [] }) => (key && value ? { key: key.value, value } : []));
}

/** Each task is asked for some thirty names. */
const byPlainName = new WeakMap<Node, Map<string, Field>>();

/** Those of `names` that the object has, in the order of `names`. */
export function fieldsNamed(node: Node, names: string[]): Field[] {
  const fields = byPlainName.get(node) ?? new Map(fieldsOf(node).map((field) => [plain(field.key), field]));
  byPlainName.set(node, fields);
  return names.map((name) => fields.get(plain(name))).filter((field) => field !== undefined);
}

/** The first of `names` that holds text or a number. */
export function textField(node: Node, names: string[]): string | undefined {
  const scalars = fieldsNamed(node, names).filter(({ value }) => value.type === "string" || value.type === "number");
  return scalars.map(({ value }) => String(value.value).trim()).find(Boolean);
}

export function asText(node: Node): string {
  if (node.type === "null") return "";
  if (node.type === "array") return asList(node).join("\n");
  return node.type === "object" ? JSON.stringify(getNodeValue(node)) : String(node.value).trim();
}

export function asList(node: Node): string[] {
  return (node.type === "array" ? (node.children ?? []) : [node]).map(asText).filter(Boolean);
}

/** The object's other fields, as lines for a model. */
export function describeFields(node: Node, except: string[]): string {
  const known = new Set(except.map(plain));
  return fieldsOf(node)
    .filter(({ key, value }) => !known.has(plain(key)) && asText(value))
    .map(({ key, value }) => `${key}:${value.type === "array" ? "\n" : " "}${asText(value)}`)
    .join("\n");
}
