import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import * as z from "zod";
import { tillerError } from "../base/errors.ts";
import { installBrowser } from "../browsers/install.ts";
import { loadSettings } from "../settings/settings.ts";
import { localCommand } from "./define.ts";

export const install = localCommand({
  name: "install",
  summary:
    "Get a browser if none is found: from the system's package manager where that needs no password, else Chrome for Testing.",
  input: z.strictObject({}),
  examples: ["install"],
  async run(_, { home, env, caller, progress, signal }) {
    const { executablePath } = loadSettings(home, env, caller.cwd);
    if (!executablePath) return installBrowser(progress, signal);
    // A bare name is looked for on the PATH as the browser starts.
    if (!isAbsolute(executablePath) || existsSync(executablePath)) return { path: executablePath, source: "found" };
    const remedy = { goal: "Correct CHROME_PATH or executablePath, or unset it" };
    throw tillerError("no-browser", `The browser ${executablePath} does not exist.`, remedy);
  },
  render: ({ path, source }) => `${source === "found" ? "using" : "installed"} ${path}`,
});
