// Pi hands a slash command only its text, and drops the images that came with it. This notes them on their way in.
import { AgentSession } from "@mariozechner/pi-coding-agent";
import type { Image } from "../protocol/types.ts";
import { processWide } from "./api.ts";

interface Noted {
  images: unknown[] | undefined;
}

function watchPrompts(): Noted {
  const noted: Noted = { images: undefined };
  const { prompt } = AgentSession.prototype;
  AgentSession.prototype.prompt = function (text, options) {
    noted.images = options?.images;
    try {
      return prompt.call(this, text, options);
    } finally {
      noted.images = undefined;
    }
  };
  return noted;
}

/** Returns the way for a command's handler to get its images. The handler must ask before it first awaits. */
export function watchCommandImages(): () => Image[] | undefined {
  const noted = processWide("command-images", watchPrompts);
  return () => noted.images as Image[] | undefined;
}
