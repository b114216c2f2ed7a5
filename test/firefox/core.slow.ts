// The core suite's page-level files and the routes again, all in one Firefox.

import { test } from "node:test";
import { runCoreSuite } from "../support/core-suite.ts";
import { FIREFOX } from "../support/sandbox.ts";

process.env.TILLER_TEST_BROWSER = "firefox";

if (FIREFOX) await runCoreSuite();
else test("the core suite on Firefox", { skip: "Firefox is not installed" });
