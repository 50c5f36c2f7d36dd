import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { readSchemaFile } from "../../src/protocol/schema.ts";

const contract = readSchemaFile("contract.json");
const openRpc = readSchemaFile("openrpc.json");

test("every definition and every schema for files compiles in Ajv's strict mode", () => {
  const ajv = new Ajv({ strict: true, schemas: [contract], inlineRefs: false, code: { optimize: false } });
  for (const name of Object.keys(contract.definitions))
    expect(ajv.getSchema(`${contract.$id}#/definitions/${name}`), name).toBeTypeOf("function");
  for (const file of ["goal.json", "backlog.json", "settings.json"])
    expect(ajv.compile(readSchemaFile(file))(5)).toBe(false);
});

test("each method in openrpc.json has errors that are defined, and an example that fits the contract", () => {
  const ajv = new Ajv({ schemas: [contract], inlineRefs: false, code: { optimize: false } });
  const methods = contract.definitions.Methods.properties;
  const faultsOf = (schema, value) => (ajv.validate(`${contract.$id}${schema.$ref}`, value) ? [] : ajv.errors);
  expect(openRpc.methods.map(({ name }) => name)).toEqual(Object.keys(methods));
  for (const { name, errors, examples } of openRpc.methods) {
    const [{ params, result }] = examples;
    const byName = Object.fromEntries(params.map((param) => [param.name, param.value]));
    expect(faultsOf(methods[name].properties.params, byName), name).toEqual([]);
    expect(faultsOf(methods[name].properties.result, result.value), name).toEqual([]);
    const codes = errors.map(({ $ref }) => openRpc.components.errors[$ref.split("/").at(-1)].code);
    expect([codes.includes(-32602), new Set(codes).size], name).toEqual([true, codes.length]);
  }
});
