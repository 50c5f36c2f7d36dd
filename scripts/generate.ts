// Writes everything that follows from schema/contract.json. With --check, fails on drift instead.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { Ajv } from "ajv";
import standalone from "ajv/dist/standalone/index.js";
import { compile } from "json-schema-to-typescript";
import { CODES } from "../src/protocol/errors.ts";
import { PACKAGE, packagePath } from "../src/protocol/package.ts";
import { inlined, readDefinitions, readSchemaFile, referredName, type Schema } from "../src/protocol/schema.ts";
import type { MethodName } from "../src/protocol/types.ts";
import { METHOD_NOTES } from "./method-notes.ts";
import { pythonTypes } from "./python-types.ts";

const NOTICE = "Generated from schema/contract.json by `npm run generate`. Do not edit.";
const contract = readSchemaFile("contract.json");
const definitions = readDefinitions();
const members = (name: string): [string, Schema][] => Object.entries(definitions[name]?.properties ?? {});
const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

function errorsAndExample(name: MethodName): Schema {
  const { errors, params, result } = METHOD_NOTES[name];
  const kinds = [...errors, "invalid_params", "internal_error"];
  const values = Object.entries(params).map(([key, value]) => ({ name: key, value }));
  return {
    errors: kinds.map((kind) => ({ $ref: `#/components/errors/${kind}` })),
    examples: [{ name, params: values, result: { name: "result", value: result } }],
  };
}

function openRpc(): string {
  const byName = (name: string): Schema[] =>
    members(name).map(([key, schema]) => ({
      name: key,
      required: (definitions[name]?.required?.includes(key) ?? false) as never,
      schema,
    }));
  const method = (name: string, summary: unknown, params: Schema | undefined, result?: Schema): Schema => ({
    name,
    summary,
    paramStructure: "by-name",
    params: byName(referredName(params)),
    result: result && { name: "result", schema: result },
  });
  const calls = (name: string): Schema[] =>
    members(name).map(([key, { description, properties }]) =>
      method(key, description, properties?.params, properties?.result),
    );
  const errors = Object.entries(CODES).map(([name, code]) => [name, { code, message: name }]);
  return json({
    openrpc: "1.3.2",
    info: { title: PACKAGE.name, version: "1", description: NOTICE },
    methods: calls("Methods").map((call) => ({ ...call, ...errorsAndExample(call.name as MethodName) })),
    "x-notifications": members("Notifications").map(([key, params]) => method(key, params.description, params)),
    "x-host-methods": calls("HostMethods"),
    components: { schemas: definitions, errors: Object.fromEntries(errors) },
  }).replaceAll("#/definitions/", "#/components/schemas/");
}

function standaloneSchema(name: string): string {
  return json({ $schema: contract.$schema, $comment: NOTICE, ...inlined(definitions[name] ?? {}, definitions) });
}

/** One validator for each method's params, and for each kind of file that users write. */
function validators(): string {
  const ajv = new Ajv({
    schemas: [contract],
    strict: true,
    inlineRefs: false,
    messages: false,
    code: { source: true, lines: true },
  });
  const names = [
    ...members("Methods").map(([key, { properties }]) => [key, referredName(properties?.params)]),
    ...["GoalFile", "BacklogFile", "Settings", "DialogAnswer"].map((name) => [name, name]),
  ];
  const references = names.map(([key, name]) => [key, `${contract.$id}#/definitions/${name}`]);
  return `// ${NOTICE}\n${standalone.default(ajv, Object.fromEntries(references))}`;
}

/** `schema` in the terms that give the plainest TypeScript. */
function forTypeScript(schema: Schema | null): Schema | null {
  // An allOf around one reference only carries a description; a type name says the same without copies.
  if (schema?.allOf) return { description: schema.description, tsType: referredName(schema) };
  if (schema?.if) return { description: schema.description, anyOf: [schema.then ?? {}, schema.else ?? {}] };
  return schema;
}

const outputs: Record<string, string> = {
  "schema/openrpc.json": openRpc(),
  "schema/goal.json": standaloneSchema("GoalFile"),
  "schema/backlog.json": standaloneSchema("BacklogFile"),
  "schema/settings.json": standaloneSchema("Settings"),
  "src/protocol/generated/validators.cjs": validators(),
  "src/protocol/generated/types.ts": await compile(
    JSON.parse(JSON.stringify({ definitions, additionalProperties: false, type: "object" }), (_, value) =>
      forTypeScript(value),
    ),
    "Contract",
    { bannerComment: `// ${NOTICE}`, unreachableDefinitions: true, ignoreMinAndMaxItems: true },
  ).then((text) => text.replace(/^ \*\n \* This interface was referenced by.*\n.*\n/gm, "")),
  "clients/python/src/pi_goalctl/types.py": pythonTypes(definitions, NOTICE),
};

for (const [name, text] of Object.entries(outputs)) {
  const path = packagePath(name);
  if (!process.argv.includes("--check")) writeFileSync(path, text);
  else if (!existsSync(path) || readFileSync(path, "utf8") !== text) {
    console.error(`${name} does not match schema/contract.json. Run: npm run generate`);
    process.exitCode = 1;
  }
}
