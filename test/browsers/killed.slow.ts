import { test } from "node:test";
import { FIREFOX } from "../support/sandbox.ts";
import { signInAndOutAcrossKills } from "./killed.ts";

test("8 sign-ins and 8 sign-outs outlast a killed Chromium", (t) => signInAndOutAcrossKills(t, { rounds: 8 }));
test("lasting cookies outlast a Firefox that is killed 2 s later", { skip: !FIREFOX }, (t) =>
  signInAndOutAcrossKills(t, { rounds: 8, firefox: true, unchecked: ["session=1", "token"] }),
);
test("session cookies and local storage outlast a Firefox that is killed 8 s later", { skip: !FIREFOX }, (t) =>
  signInAndOutAcrossKills(t, { rounds: 2, firefox: true, after: 8000 }),
);
