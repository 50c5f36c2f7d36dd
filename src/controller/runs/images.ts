// The user's images. Each is a file beside the journal, and the goal holds only the names.
import type { GoalEvent } from "../../goal/events.ts";
import type { GoalState } from "../../goal/state.ts";
import { type Message, paragraphs, prompt } from "../../prompts/index.ts";
import { invalidParams } from "../../protocol/errors.ts";
import type { Image } from "../../protocol/types.ts";
import type { Ledger } from "../ledger.ts";
import type { Prompt } from "../ports/agents.ts";

/** Every new context is sent all of them, and providers limit the images and the bytes of one request. */
const MOST_IMAGES = 20;
const MOST_CHARS = 16_000_000;

/** How a file of each format begins, in hex. */
const SIGNATURES: Record<Image["mimeType"], RegExp> = {
  "image/png": /^89504e47/,
  "image/jpeg": /^ffd8ff/,
  "image/gif": /^47494638/,
  "image/webp": /^52494646.{8}57454250/,
};

/** A provider refuses every request that holds a false image, so one would stop the goal for good. */
function assertGenuine({ data, mimeType }: Image, index: number): void {
  const start = Buffer.from(data.slice(0, 16), "base64").toString("hex");
  if (data.length % 4 !== 0 || !SIGNATURES[mimeType]?.test(start)) {
    throw invalidParams(`/images/${index}/data`, `is not an ${mimeType} file in padded base64`);
  }
}

/** Throws unless `images` can be added to those that a goal has. */
function assertImagesFit(stored: GoalState["images"], images: Image[]): void {
  images.forEach(assertGenuine);
  const sizes = [...stored.map(({ chars }) => chars), ...images.map(({ data }) => data.length)];
  if (sizes.length > MOST_IMAGES || sizes.reduce((sum, size) => sum + size, 0) > MOST_CHARS) {
    throw invalidParams("/images", "would take the goal over its limit of 20 images or 16,000,000 base64 characters");
  }
}

/** Stores the images, and returns the events that add them to the goal. */
export function attaching(ledger: Ledger, goal: GoalState, images: Image[] = []): GoalEvent[] {
  if (images.length === 0) return [];
  assertImagesFit(goal.images, images);
  const stored = images.map(({ data, mimeType }) => ({
    file: ledger.putBlob("image.base64", data),
    mimeType,
    chars: data.length,
  }));
  return [{ type: "imagesAdded", images: stored }];
}

/** `message`, with these images read from their files. It never throws, since Pi asks for news inside its hooks. */
export function withImages(ledger: Ledger, message: Message, stored: GoalState["images"]): Prompt {
  const images = stored.flatMap(({ file, mimeType }): Image[] => {
    try {
      return [{ type: "image", mimeType, data: ledger.getBlob(file) }];
    } catch {
      return [];
    }
  });
  const text = paragraphs(message.text, images.length < stored.length && prompt("image-lost"));
  return { ...message, text, ...(images.length > 0 && { images }) };
}
