import assert from "node:assert/strict";
import { test } from "node:test";
import { slugify } from "../slugify.js";

test("joins lower-case words", () => assert.equal(slugify("Hello Wide World"), "hello-wide-world"));
test("drops punctuation", () => assert.equal(slugify(" Ready, set... go! "), "ready-set-go"));
