// The daemon can get another Node than its client has: from the PATH under Bun, or from the library's `node` option.
import { writeSync } from "node:fs";
import module from "node:module";
import { tooOld } from "../node-version.cjs";

const STARTER = 3;

if (tooOld) writeSync(STARTER, `${JSON.stringify({ code: "daemon", message: tooOld })}\n`);
else {
  module.enableCompileCache(`${import.meta.dirname}/../.cache/compiled`);
  import("./daemon-main.js");
}
