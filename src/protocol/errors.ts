import type { ErrorData, ErrorName, Issue, RpcError } from "./generated/types.ts";

export const CODES = {
  parse_error: -32700,
  invalid_request: -32600,
  method_not_found: -32601,
  invalid_params: -32602,
  internal_error: -32603,
  /** The code that the Language Server Protocol gives it. */
  request_cancelled: -32800,
  no_goal: -32001,
  goal_exists: -32002,
  invalid_state: -32003,
  stale: -32004,
  not_found: -32005,
  limit_reached: -32006,
  locked: -32007,
  storage_failed: -32008,
  unavailable: -32009,
} as const;

export type ErrorKind = keyof typeof CODES;

/** A refusal: one of JSON-RPC's errors or of the contract's. */
export class GoalError extends Error {
  override readonly name = "GoalError";
  /** The name that goes with `code`, such as `no_goal` or `invalid_params`. */
  readonly kind: ErrorKind;
  readonly code: number;
  readonly data: ErrorData | undefined;

  constructor(kind: ErrorKind, message: string, issues?: Issue[]) {
    super(message);
    this.kind = kind;
    this.code = CODES[kind];
    const isContractError = this.code > -32100;
    this.data = isContractError ? { code: kind as ErrorName } : issues && { issues };
  }

  static fromJSON({ code, message, data }: RpcError): GoalError {
    const kind = (Object.keys(CODES) as ErrorKind[]).find((name) => CODES[name] === code);
    return new GoalError(kind ?? "internal_error", message, data?.issues);
  }

  toJSON(): RpcError {
    return { code: this.code, message: this.message, ...(this.data && { data: this.data }) };
  }
}

export function describeIssue({ path, message }: Issue): string {
  return path ? `${path}: ${message}` : message;
}

export function invalidParams(path: string, message: string): GoalError {
  return new GoalError("invalid_params", `Invalid params: ${describeIssue({ path, message })}`, [{ path, message }]);
}

export function isGoalError(error: unknown, kind: ErrorKind): error is GoalError {
  return error instanceof GoalError && error.kind === kind;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
