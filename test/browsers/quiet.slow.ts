import { test } from "node:test";
import { FIREFOX } from "../support/sandbox.ts";
import { expectSilence } from "./quiet.ts";

// Some of a browser's own requests start only a minute after it does.
test("Chromium asks for nothing by itself in 90 s", (t) => expectSilence(t, {}, 90_000));
test("Firefox asks for nothing by itself in 90 s", { skip: !FIREFOX }, (t) =>
  expectSilence(t, { firefox: true }, 90_000),
);
