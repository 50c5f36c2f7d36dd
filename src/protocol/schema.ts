import { readFileSync } from "node:fs";
import { packagePath } from "./package.ts";

/** The part of JSON Schema that the contract uses to relate its definitions. */
export interface Schema {
  $ref?: string;
  description?: string;
  type?: string | string[];
  enum?: unknown[];
  allOf?: Schema[];
  anyOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  /** An if/then/else stands for the union of its branches, and gives better errors than anyOf. */
  then?: Schema;
  else?: Schema;
  [keyword: string]: unknown;
}

export function readSchemaFile(name: string): Schema {
  return JSON.parse(readFileSync(packagePath("schema", name), "utf8"));
}

export function readDefinitions(): Record<string, Schema> {
  return readSchemaFile("contract.json").definitions as Record<string, Schema>;
}

export function referredName(schema: Schema | undefined): string {
  return (schema?.$ref ?? schema?.allOf?.[0]?.$ref ?? "").replace("#/definitions/", "");
}

/** A copy of `schema` in plain terms, for readers that follow no reference and no if/then/else. */
export function inlined(schema: Schema, definitions: Record<string, Schema>): Schema {
  return JSON.parse(JSON.stringify(schema), (_, value: Schema | null) => {
    if (value?.$ref) return inlined(definitions[referredName(value)] ?? {}, definitions);
    if (value?.if) return { description: value.description, anyOf: [value.then, value.else] };
    if (!value?.allOf) return value;
    const { allOf, ...rest } = value;
    return { ...allOf[0], ...rest };
  });
}
