import { referredName, type Schema } from "../src/protocol/schema.ts";

const TABLES = ["Methods", "HostMethods", "Notifications", "GoalFile", "Settings"];
const SCALARS: Record<string, string> = {
  string: "str",
  integer: "int",
  number: "float",
  boolean: "bool",
  null: "None",
  object: "dict[str, object]",
};

function annotation(schema: Schema): string {
  if (referredName(schema)) return referredName(schema);
  if (schema.then && schema.else) return `${annotation(schema.then)} | ${annotation(schema.else)}`;
  if (schema.const === false) return "Literal[False]";
  if (schema.anyOf) return schema.anyOf.map(annotation).join(" | ");
  if (schema.enum) return `Literal[${schema.enum.map((v) => (v === false ? "False" : JSON.stringify(v))).join(", ")}]`;
  return [schema.type ?? []]
    .flat()
    .map((type) => (type === "array" ? `list[${annotation(schema.items ?? {})}]` : SCALARS[type]))
    .join(" | ");
}

function declaration(name: string, schema: Schema): string {
  if (!schema.properties) return `${name} = ${annotation(schema)}`;
  const properties = Object.entries(schema.properties);
  const typeOf = (key: string, field: Schema): string =>
    schema.required?.includes(key) ? annotation(field) : `NotRequired[${annotation(field)}]`;
  // `from` is a keyword of Python's, so a class cannot have it as a field.
  if ("from" in schema.properties) {
    const entries = properties.map(([key, field]) => `    "${key}": ${typeOf(key, field)},  # ${field.description}`);
    return [`${name} = TypedDict("${name}", {`, ...entries, `})\n"""${schema.description}"""`].join("\n");
  }
  const fields = properties.map(([key, field]) => `    ${key}: ${typeOf(key, field)}\n    """${field.description}"""`);
  return [`class ${name}(TypedDict):\n    """${schema.description}"""`, ...fields].join("\n");
}

/** TypedDicts for the contract. Each definition follows those that it refers to, so none needs quoting. */
export function pythonTypes(definitions: Record<string, Schema>, notice: string): string {
  const declared = new Map<string, string>();
  const declare = (name: string): void => {
    const schema = definitions[name];
    if (!schema || declared.has(name) || TABLES.includes(name)) return;
    for (const [, used = ""] of JSON.stringify(schema).matchAll(/#\/definitions\/(\w+)/g)) declare(used);
    declared.set(name, declaration(name, schema));
  };
  Object.keys(definitions).forEach(declare);
  const head = `"""${notice}"""\n\n# ruff: noqa: E501, I001\n# fmt: off\nfrom typing import Literal, NotRequired, TypedDict`;
  return `${[head, ...declared.values()].join("\n\n\n")}\n`;
}
