import { GoalError } from "../protocol/errors.ts";

/** The text of a file, its byte order mark included. Throws unless the bytes are UTF-8. */
export function decodeFile(name: string, bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new GoalError("unavailable", `${name}: the file is not UTF-8 text. Save it as UTF-8.`);
  }
}
