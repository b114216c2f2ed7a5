import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import * as z from "zod";
import { refusal, tillerError } from "../../base/errors.ts";
import { makePrivateFolder } from "../../base/paths.ts";
import { builtFile } from "../../contract/catalogue/build.ts";
import { type LocalContext, localCommand } from "../define.ts";
import { flag } from "../inputs.ts";

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ["open"],
  win32: ["rundll32", "url.dll,FileProtocolHandler"],
};
const IN_THE_BACKGROUND = { detached: true, windowsHide: true };

const view = localCommand({
  name: "view",
  summary:
    "Open the live view, where a person watches every session, takes over to sign in, leaves notes and approves. Only a person gets its link.",
  input: z.strictObject({ link: flag("Only show the link, and open no browser.") }),
  examples: ["view", "view --link"],
  async run({ link: isLinkOnly }, context) {
    const { caller, progress, approve, env } = context;
    if (!caller.canApprove) {
      throw refusal("The live view's link is for a person, and this client has nobody to give it to.", {
        goal: "Ask the person to run tiller view in a terminal, or /browser in Pi",
      });
    }
    // The link goes where only a person looks, and never into the answer.
    const { link, stop } = await startView(context);
    if (caller.dialect === "cli") progress(link);
    else {
      const details = [link, "The link works once. Keep it from the agent."];
      if ((await approve({ question: "Open Tiller's live view?", details, choices: ["once"] })) === "no") {
        stop();
        throw refusal("The person did not open the live view.", { goal: "Go on without it" });
      }
    }
    if (!isLinkOnly) {
      const [opener = "xdg-open", ...args] = OPENERS[process.platform] ?? [];
      // Without a desktop there is no opener, and the person has the link.
      const opening = spawn(opener, [...args, link], { ...IN_THE_BACKGROUND, env, stdio: "ignore" });
      opening.on("error", () => {}).unref();
    }
    return { started: true };
  },
  render: () => "the live view is running; its link works once, and it ends when its page is closed",
});

async function startView({ home, env }: LocalContext): Promise<{ link: string; stop(): void }> {
  // In Pi's Bun binary, execPath is Pi itself.
  const child = spawn(process.versions.bun ? "node" : process.execPath, [builtFile("view.js")], {
    ...IN_THE_BACKGROUND,
    cwd: makePrivateFolder(home),
    env: { ...env, TILLER_HOME: home },
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [link] = await Promise.race([once(createInterface(child.stdout), "line"), once(child, "close")]);
  child.stdout.destroy();
  child.unref();
  if (typeof link === "string") return { link, stop: () => child.kill() };
  throw tillerError("daemon", "The live view did not start.", {
    goal: "Check that this user may listen on 127.0.0.1 and write to TILLER_HOME",
  });
}

export const watchLocal = [view];
