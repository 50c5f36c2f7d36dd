// Validates every message that any client receives against the contract, and every request that was accepted.
import { Ajv } from "ajv";
import { GoalClient } from "pi-goalctl/client";
import { afterEach, expect } from "vitest";
import { readSchemaFile } from "../../src/protocol/schema.ts";

const contract = readSchemaFile("contract.json");
const ajv = new Ajv({ schemas: [contract], strict: true });
const openRpc = readSchemaFile("openrpc.json");
const faults = [];

/** A method gives only the errors that openrpc.json lists for it, besides those about the message as a whole. */
function checkErrorOf({ method }, { code }) {
  const listed = openRpc.methods.find(({ name }) => name === method)?.errors;
  const codes = listed?.map(({ $ref }) => openRpc.components.errors[$ref.split("/").at(-1)].code);
  if (codes && code !== -32600 && !codes.includes(code)) faults.push(`${method} gave the unlisted error ${code}.`);
}

function check(path, value) {
  const validate = ajv.getSchema(`${contract.$id}#/definitions/${path}`);
  if (!validate?.(value))
    faults.push(`${path}: ${ajv.errorsText(validate?.errors)} in ${JSON.stringify(value).slice(0, 500)}`);
}

export function checkMessage(message, request) {
  const member = (name) => `properties/${name.replace("/", "~1")}`;
  if (message.jsonrpc !== "2.0") faults.push(`Not JSON-RPC: ${JSON.stringify(message)}`);
  if (message.method === "ui/dialog") check("Dialog", message.params);
  else if (message.method === "$/cancelRequest") check("CancelParams", message.params);
  else if (message.method) check(`Notifications/${member(message.method)}`, message.params);
  else if (message.error) {
    check("RpcError", message.error);
    if (request) checkErrorOf(request, message.error);
  } else if (request) {
    check(`Methods/${member(request.method)}/properties/params`, request.params ?? {});
    check(`Methods/${member(request.method)}/properties/result`, message.result);
  }
}

const connect = GoalClient.connect;
GoalClient.connect = (transport, options) => {
  const requests = new Map();
  transport.pi?.onEvent((record) => record.type === "extension_error" && faults.push(JSON.stringify(record)));
  const send = (text) => {
    const request = JSON.parse(text);
    requests.set(request.id, request);
    return transport.send(text);
  };
  const onMessage = (listener) =>
    transport.onMessage((text) => {
      for (const message of [JSON.parse(text)].flat()) checkMessage(message, requests.get(message.id));
      listener(text);
    });
  return connect({ ...transport, send, onMessage }, options);
};

afterEach(() => expect(faults.splice(0)).toEqual([]));
