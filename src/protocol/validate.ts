import { createRequire } from "node:module";
import type { ErrorObject, ValidateFunction } from "ajv";
import { invalidParams } from "./errors.ts";
import { packagePath } from "./package.ts";
import type { Call, Issue, MethodName } from "./types.ts";

export type Validated = MethodName | "GoalFile" | "BacklogFile" | "Settings" | "DialogAnswer";

let validators: Record<Validated, ValidateFunction> | undefined;

/** The first thing wrong with `value`, if any. Stopping there keeps a refusal quick whatever the input's size. */
export function findIssue(name: Validated, value: unknown): Issue | undefined {
  // Loaded on first use: most Pi sessions never validate anything.
  validators ??= createRequire(import.meta.url)(packagePath("src/protocol/generated/validators.cjs"));
  return validators && issueOf(validators[name], value);
}

export function issueOf(validate: ValidateFunction, value: unknown): Issue | undefined {
  // Of an anyOf's branches, the one that got furthest into the value says most.
  const error = validate(value) ? undefined : validate.errors?.toSorted((a, b) => depthOf(b) - depthOf(a))[0];
  if (!error) return undefined;
  const key: string | undefined = error.params.additionalProperty ?? error.params.missingProperty;
  const last = key === undefined ? "" : `/${key.slice(0, 200).replaceAll("~", "~0").replaceAll("/", "~1")}`;
  return { path: error.instancePath + last, message: explain(error) };
}

/** `call`, for params that the contract allows. */
export function validating(call: Call): Call {
  return async (method, params, options) => {
    const issue = findIssue(method, params);
    if (issue) throw invalidParams(issue.path, issue.message);
    return call(method, params, options);
  };
}

function depthOf({ keyword, instancePath }: ErrorObject): number {
  return instancePath.length + (keyword === "type" || keyword === "anyOf" ? 0 : 1);
}

function explain({ keyword, params, instancePath }: ErrorObject): string {
  const limit = Number(params.limit).toLocaleString("en-US");
  switch (keyword) {
    case "additionalProperties":
      return "is not a known property";
    case "required":
      return "is required";
    case "type":
      return /\/criteria\/\d+$/.test(instancePath)
        ? "must be a string or an object"
        : `must be of type ${[params.type].flat().join(" or ")}`;
    case "const":
      return "must be an object or false";
    case "enum":
      return `must be one of ${params.allowedValues.map((value: unknown) => JSON.stringify(value)).join(", ")}`;
    case "maxLength":
      return `is over the limit of ${limit} characters`;
    case "maxItems":
      return `is over the limit of ${limit} items`;
    case "minLength":
    case "minItems":
      return "must not be empty";
    case "pattern":
      if (instancePath.endsWith("/deadline")) return "must be an ISO time with a zone, such as 2027-01-02T18:00:00Z";
      if (instancePath.endsWith("/data")) return "must be base64, with no `data:` prefix and no line breaks";
      return params.pattern === "\\S" ? "must not be blank" : "must not be blank or hold control characters";
    default:
      return `must be ${params.comparison} ${limit}`;
  }
}
