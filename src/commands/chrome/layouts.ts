// A saved layout keeps only the origin and path of each tab: queries and fragments hold searches and tokens.
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import * as z from "zod";
import { chromeFolder } from "../../base/chrome-profiles.ts";
import { tillerError } from "../../base/errors.ts";
import { makePrivateFolder } from "../../base/paths.ts";
import { NAME } from "../../base/session-record.ts";
import { count } from "../../base/text.ts";
import { type ChromeWindow, GROUP_COLORS, WINDOW_STATES } from "../../contract/extension/api.ts";
import type { PersonalBrowser } from "../../drivers/personal-browser.ts";
import { webOrigin } from "../../policy/hosts.ts";
import { readJsonFile } from "../../settings/json-file.ts";
import { inAnyTab, type SessionContext, sessionCommand } from "../define.ts";
import { personalBrowserOf } from "./shared.ts";

const SavedWindow = z.strictObject({
  left: z.int(),
  top: z.int(),
  width: z.int(),
  height: z.int(),
  state: z.enum(WINDOW_STATES),
  tabs: z.array(
    z.strictObject({
      url: z.string(),
      group: z.object({ name: z.string(), color: z.enum(GROUP_COLORS).optional() }).optional(),
    }),
  ),
});
type SavedWindow = z.output<typeof SavedWindow>;

const Layout = z.strictObject({ version: z.literal(1), windows: z.array(SavedWindow) });
const Name = z.string().regex(NAME, "A name has up to 64 letters, digits, dots, dashes and underscores");

const layoutFile = (home: string, name: string): string => join(chromeFolder(home), "layouts", `${name}.json`);

function pageOf(url: string): string {
  return /^https?:/.test(url) ? `${webOrigin(url)}${new URL(url).pathname}` : "";
}

function isGranted(url: string, { permissions }: SessionContext): boolean {
  return /^https?:/.test(url) && permissions.allowsHost(url) && (permissions.situation.cage?.allows(url) ?? true);
}

function readLayout(home: string, name: string): SavedWindow[] {
  const file = layoutFile(home, name);
  if (existsSync(file)) return readJsonFile(file, Layout, "file").windows;
  const saved = existsSync(dirname(file)) ? readdirSync(dirname(file)).map((one) => basename(one, ".json")) : [];
  throw tillerError(
    "not-found",
    `There is no layout ${name}; ${saved.length > 0 ? `the saved ones are ${saved.join(", ")}` : "none is saved"}.`,
    { goal: "Save one", command: "windows save", input: { name } },
  );
}

/** Into the open window that has most of its tabs, else a new one. Gives the number of tabs that it opened. */
async function restore(
  personal: PersonalBrowser,
  { tabs, state, ...bounds }: SavedWindow,
  unused: Set<ChromeWindow>,
): Promise<number> {
  const shared = (window: ChromeWindow): number =>
    tabs.filter(({ url }) => window.tabs.some((open) => pageOf(open.url) === url)).length;
  const [best] = [...unused].filter(shared).sort((a, b) => shared(b) - shared(a));
  if (best) unused.delete(best);
  const open = best?.tabs.filter(({ owner }) => owner === undefined) ?? [];
  const present = tabs.map(({ url }) => {
    const at = open.findIndex((one) => pageOf(one.url) === url);
    return at === -1 ? undefined : open.splice(at, 1)[0]?.id;
  });
  const missing = tabs.filter((_, index) => present[index] === undefined).map(({ url }) => url);
  const opened = await personal.openTabs(missing, best?.id ?? null);
  const ids = present.map((id) => id ?? (opened.tabs.shift() as number));
  for (const [name, group] of new Map(tabs.flatMap(({ group }) => (group ? [[group.name, group]] : []))))
    await personal.groupTabs(
      ids.filter((_, index) => tabs[index]?.group?.name === name),
      group,
    );
  await personal.placeWindow(opened.window, { ...bounds, state });
  return missing.length;
}

const tally = ({ windows, tabs, leftOut }: { windows: number; tabs: number; leftOut: number }): string =>
  `${count(windows, "window")} with ${count(tabs, "tab")}${leftOut > 0 ? `; left out ${count(leftOut, "tab")} not on a granted host` : ""}`;

const tabCount = (windows: { tabs: unknown[] }[]): number => windows.reduce((sum, { tabs }) => sum + tabs.length, 0);

function grantedPart<Window extends { tabs: { url: string }[] }>(all: Window[], context: SessionContext) {
  const kept = all
    .map((window) => ({ ...window, tabs: window.tabs.filter(({ url }) => isGranted(url, context)) }) as Window)
    .filter(({ tabs }) => tabs.length > 0);
  return { kept, counts: { windows: kept.length, tabs: tabCount(kept), leftOut: tabCount(all) - tabCount(kept) } };
}

export const layouts = [
  sessionCommand({
    name: "windows save",
    summary: "Save the places, groups and granted tabs of the person's windows. Addresses keep only origin and path.",
    input: z.strictObject({ name: Name }),
    positionals: ["name"],
    examples: ["windows save morning"],
    uses: "tab list",
    needs: inAnyTab("act"),
    async run({ name }, context) {
      const all = (await personalBrowserOf(context).windows()).map(({ id: _, tabs, ...place }) => ({
        ...place,
        tabs: tabs
          .filter(({ owner }) => owner === undefined)
          .map(({ url, group }) => ({ url: pageOf(url), group: group && { name: group.name, color: group.color } })),
      }));
      const { kept, counts } = grantedPart(all, context);
      const path = layoutFile(context.home, name);
      makePrivateFolder(dirname(path));
      await writeFileAtomic(path, `${JSON.stringify({ version: 1, windows: kept }, null, 2)}\n`, { mode: 0o600 });
      return { name, path, ...counts };
    },
    render: (saved) => `saved ${saved.name}: ${tally(saved)}`,
  }),
  sessionCommand({
    name: "windows restore",
    summary: "Put the person's windows back as they were saved, and open the tabs that are missing. It closes nothing.",
    input: z.strictObject({ name: Name }),
    positionals: ["name"],
    examples: ["windows restore morning"],
    uses: "tab list",
    needs: inAnyTab("act"),
    async run({ name }, context) {
      const personal = personalBrowserOf(context);
      const { kept, counts } = grantedPart(readLayout(context.home, name), context);
      const unused = new Set(await personal.windows());
      let opened = 0;
      for (const window of kept) opened += await restore(personal, window, unused);
      return { name, opened, ...counts };
    },
    render: (restored) => `restored ${restored.name}, opening ${count(restored.opened, "tab")}: ${tally(restored)}`,
  }),
];
