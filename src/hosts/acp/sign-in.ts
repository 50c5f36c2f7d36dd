// Signing in is Pi's own /login, in a terminal that the editor opens.
import { spawnSync } from "node:child_process";
import { type AuthMethod, type ClientCapabilities, RequestError } from "@agentclientprotocol/sdk";
import { EXIT } from "../../protocol/exit-codes.ts";
import { type LaunchOptions, programOf } from "../launch.ts";

export const LOGIN_FLAG = "--login";

const HOW = "Run `pi` in a terminal and type /login, or put a provider's API key in the agent's environment.";
/** How both lines of Pi say that they have no credentials. */
const NO_CREDENTIALS = /No API key|No models? (available|selected)|Authentication failed/;

export function authMethods({ auth, _meta }: ClientCapabilities): AuthMethod[] {
  const method = { id: "pi-login", name: "Sign in with Pi", description: HOW };
  if (auth?.terminal) return [{ ...method, type: "terminal", args: [LOGIN_FLAG] }];
  if (!_meta?.["terminal-auth"]) return [method];
  // The form that editors had before terminal auth joined the protocol.
  const terminal = { command: process.execPath, args: [...process.argv.slice(1), LOGIN_FLAG], label: method.name };
  return [{ ...method, _meta: { "terminal-auth": terminal } }];
}

export function lacksCredentials(error: unknown): boolean {
  return error instanceof Error && NO_CREDENTIALS.test(error.message);
}

export function signInRequired(): RequestError {
  return RequestError.authRequired(undefined, `Pi is not signed in to a provider for its model. ${HOW}`);
}

export function signIn({ pi, piArgs }: LaunchOptions): void {
  console.log("In Pi, type /login and choose a provider. Then type /quit.");
  const { status, error } = spawnSync(programOf(pi), [...piArgs, "--no-session"], { stdio: "inherit" });
  if (error) throw new Error(`Could not start Pi: ${error.message}`);
  process.exitCode = status ?? EXIT.failed;
}
