import { test } from "node:test";
import { signInAndOutAcrossKills } from "./killed.ts";

test("a sign-in and a sign-out each outlast a browser that is killed 2 s later", (t) => signInAndOutAcrossKills(t));
