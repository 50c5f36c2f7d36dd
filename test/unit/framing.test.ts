import { PassThrough } from "node:stream";
import { expect, test } from "vitest";
import { MAX_MESSAGE_BYTES } from "../../src/protocol/types.ts";
import { FRAMINGS, framingOfHost } from "../../src/rpc/framing.ts";

async function messagesIn(text, chunkSize, framing = framingOfHost()) {
  const [stream, messages, bytes] = [new PassThrough(), [], Buffer.from(text)];
  framing.read(stream, (message) => messages.push(message));
  for (let at = 0; at < bytes.length; at += chunkSize) stream.write(bytes.subarray(at, at + chunkSize));
  await new Promise((resolve) => stream.on("end", resolve).end());
  return messages;
}

const { frame } = FRAMINGS["content-length"];

test.each(Object.keys(FRAMINGS))("%s is recognised, and read wherever its chunks are cut", async (name) => {
  const messages = ['{"a":"🎯\u2028"}', "[1]", '"Content-Length: 2"'];
  const text = messages.map(FRAMINGS[name].frame).join("");
  for (let size = 1; size < 60; size++) {
    const framing = framingOfHost();
    expect(await messagesIn(text, size, framing)).toEqual(messages);
    expect(framing.frame("é")).toBe(FRAMINGS[name].frame("é"));
  }
});

test("other headers are passed over, and a bad or huge message does not hide the next", async () => {
  const typed = "Content-Type: application/json\r\ncontent-length: 2\r\nX: 1\r\n\r\n{}";
  const huge = frame("x".repeat(2 * MAX_MESSAGE_BYTES));
  const [first, empty, bad, cut, last] = await messagesIn(
    `${typed}${frame("")}Content-Length: many\r\n\r\n${huge}${frame("[]")}`,
    65_536,
  );
  expect([first, empty, bad, last]).toEqual(["{}", "", expect.stringContaining("missing"), "[]"]);
  expect(cut.length - MAX_MESSAGE_BYTES).toSatisfy((over) => over > 0 && over <= 65_536);
});
