import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const image = (mimeType, data) => ({ type: "image", mimeType, data });

/** One pixel each. */
export const PNG = image(
  "image/png",
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==",
);
export const GIF = image("image/gif", "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7");

/** The formats of the images in a request that the model got. */
export const imagesIn = ({ body }) =>
  [...JSON.stringify(body).matchAll(/data:(image\/\w+);base64/g)].map(([, type]) => type);

/** Pi sends images only to a model that takes them. Call it before Pi starts. */
export function giveSight({ agentDir }) {
  const file = join(agentDir, "models.json");
  const config = JSON.parse(readFileSync(file, "utf8"));
  for (const model of config.providers.scripted.models) model.input = ["text", "image"];
  writeFileSync(file, JSON.stringify(config));
}
