import * as z from "zod";
import { hasCode } from "../base/errors.ts";
import { chooseBrowser, namedBrowser, systemBrowser } from "../browsers/choose.ts";
import { findBrowsers, snapOf } from "../browsers/find.ts";
import { loadSettings } from "../settings/settings.ts";
import { localCommand } from "./define.ts";

export const browsers = localCommand({
  name: "browsers",
  summary: "List the browsers on this machine. TILLER_BROWSER or the setting defaultBrowser picks one by name.",
  input: z.strictObject({}),
  examples: ["browsers"],
  async run(_, { home, env, caller }) {
    const settings = loadSettings(home, env, caller.cwd);
    const [system, chosen] = await Promise.all([
      systemBrowser(),
      chooseBrowser(settings).catch((error: unknown) =>
        hasCode(error, "no-browser") ? undefined : Promise.reject(error),
      ),
    ]);
    const all = [
      ...Object.entries(settings.browsers ?? {}).map(([name, entry]) => ({ name, ...namedBrowser(entry) })),
      ...findBrowsers().map((found) => ({ name: found.kind as string, ...found })),
    ];
    const sameAsChosen = all.filter(({ executable }) => executable === chosen?.executable);
    let used = sameAsChosen.find(({ name }) => name === settings.defaultBrowser) ?? sameAsChosen.at(-1);
    if (chosen && !used) {
      used = { name: "executablePath", ...chosen };
      all.unshift(used);
    }
    return all.map((browser) => ({
      ...browser,
      chosen: browser === used,
      system: browser.name === system,
      snap: snapOf(browser.executable) !== undefined,
    }));
  },
  render(all, spell) {
    if (all.length === 0) return `no browser found: ${spell("install")}`;
    const width = Math.max(...all.map(({ name }) => name.length));
    return all
      .map(({ name, executable, chosen, system, snap }) => {
        const notes = [chosen && "in use", system && "system default", snap && "snap"].filter(Boolean).join(", ");
        return `${name.padEnd(width)}  ${executable}${notes && ` (${notes})`}`;
      })
      .join("\n");
  },
});
