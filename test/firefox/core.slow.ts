// The core suite's page-level files and the routes again, all in one Firefox.
import { test } from "node:test";
import { FIREFOX } from "../support/sandbox.ts";

process.env.TILLER_TEST_BROWSER = "firefox";

if (FIREFOX) {
  await Promise.all(
    [
      "core/snapshot",
      "core/pointer",
      "core/refs",
      "core/forms",
      "core/navigation",
      "core/outcomes",
      "core/noticing",
      "core/like-a-person",
      "core/pictures",
      "core/files",
      "core/odd-pages",
      "debug/routes",
    ].map((name) => import(`../${name}.test.ts`)),
  );
} else test("the core suite on Firefox", { skip: "Firefox is not installed" });
