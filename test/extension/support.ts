import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createSandbox } from "../support/sandbox.ts";
import { startChrome, startDisplay } from "./chrome.ts";

export async function startPerson(flags: string[] = []) {
  const sandbox = createSandbox();
  const display = await startDisplay();
  const launch = () => startChrome(sandbox.env, display.name, flags);
  const person = {
    sandbox,
    display: display.name,
    browser: await launch(),
    async restartBrowser() {
      await person.browser.stop();
      person.browser = await launch();
    },
    grant: (...grants) => writeFileSync(join(sandbox.home, "grants.json"), JSON.stringify({ version: 1, grants })),
    /** An agent with a session of its name, which closes when the test ends. */
    agent(t, name: string, options = {}) {
      const env = { ...sandbox.env, TILLER_AGENT: name };
      const tiller = sandbox.connect({ session: name, mode: "existing", env, ...options });
      t.after(() => tiller.call("close").finally(() => tiller.disconnect()));
      return {
        run: async (command: string, input?: object) => (await tiller.call(command, input)).data,
        async say(command: string, input?: object): Promise<string> {
          const { notices, text } = await tiller.call(command, input);
          return [...notices, text].filter(Boolean).join("\n");
        },
      };
    },
    async stop() {
      await person.browser.stop();
      display.stop();
      await sandbox.dispose();
    },
  };
  return person;
}
