// A sign-in as a file, in the format of Playwright's storageState.
import { statSync } from "node:fs";
import { extname, resolve } from "node:path";
import * as z from "zod";
import { newArtifact } from "../../artifacts/artifacts.ts";
import { hasCode, TillerError, tillerError, usageError } from "../../base/errors.ts";
import { changeFile, jsonText } from "../../base/locked-file.ts";
import { count, quote } from "../../base/text.ts";
import { within } from "../../base/time.ts";
import { ACCESS, type StorageItem } from "../../contract/page/modules/access.ts";
import type { Caller } from "../../contract/socket/messages.ts";
import type { DocumentDriver } from "../../drivers/driver.ts";
import { webOrigin } from "../../policy/hosts.ts";
import type { Need } from "../../policy/permissions.ts";
import { readJsonFile } from "../../settings/json-file.ts";
import { unlessGone } from "../../tab/turn.ts";
import { type PageContext, pageCommand } from "../define.ts";
import { cookiesOfSite, goesTo, siteDataOf, toOrigin } from "./shared.ts";
import { doesNotFit } from "./storage.ts";

const MAX_FILE_MIB = 100;
const PULSE_MS = 200;
const Origin = z.string().min(1).optional().describe("Only this site; by default all.");
const common = { uses: "own tab" as const, skipsFirstLook: true, limit: 60_000 };

const StateFile = z.object({
  cookies: z.array(
    z.object({
      name: z.string(),
      value: z.string(),
      domain: z.string().min(1),
      path: z.string().default("/"),
      expires: z.number().default(-1),
      httpOnly: z.boolean().default(false),
      secure: z.boolean().default(false),
      sameSite: z.enum(["Strict", "Lax", "None"]).optional(),
      partitionKey: z.string().optional(),
      _crHasCrossSiteAncestor: z.boolean().optional(),
    }),
  ),
  origins: z
    .array(
      z.object({
        origin: z.string(),
        localStorage: z.array(z.object({ name: z.string(), value: z.string() })).default([]),
        indexedDB: z.array(z.unknown()).optional(),
      }),
    )
    .default([]),
});

interface OriginState {
  origin: string;
  localStorage: StorageItem[];
}

function need(purpose: string, { path, origin }: { path?: string; origin?: string }, { cwd }: Caller): Need {
  const details = [`File: ${path ? resolve(cwd, path) : "a new one in the artifact folder"}`];
  return { tier: "full", reaches: "cookies", purpose, details, url: origin && toOrigin(origin, cwd), anyTab: true };
}

function isOpenTo({ permissions }: PageContext, origin: string): boolean {
  return permissions.allowsHost(origin) && (permissions.situation.cage?.allows(`${origin}/`) ?? true);
}

/** The tab's own page serves if it answers and no other site is wanted; a page offstage takes far longer. */
async function inEachSite<Site extends { origin: string }>(
  { turn, sites, operation }: PageContext,
  all: Site[],
  use: (site: Site, document: DocumentDriver) => Promise<void>,
): Promise<void> {
  if (all.length === 0) return;
  const own = turn.tab.view.main?.document;
  const ownPlace = own && !turn.tab.hindrance() && (await within(PULSE_MS, unlessGone(own.module(ACCESS).place())));
  if (own && all.every(({ origin }) => origin === ownPlace)) {
    for (const site of all) await turn.wait(use(site, own));
  } else {
    await sites.offstage(operation.signal, async (visit) => {
      for (const site of all) await use(site, await visit(site.origin));
    });
  }
}

const tally = ({ cookies, origins }: { cookies: number; origins: string[] }): string =>
  `${count(cookies, "cookie")} and the local storage of ${origins.join(", ") || "no site"}`;

export const state = [
  pageCommand({
    name: "state save",
    summary:
      "Save cookies, and the local storage of the sites that this session has visited, as Playwright's storageState.",
    input: z.strictObject({
      path: z.string().min(1).optional().describe("A .json file; by default in the artifact folder."),
      origin: Origin,
    }),
    positionals: ["path"],
    examples: ["state save state.json", "state save --origin localhost:3000"],
    ...common,
    needs: (input, caller) => need("save cookie and storage values to a file", input, caller),
    async run({ path: given, origin: site }, context) {
      const { files, sites, caller } = context;
      if (given && extname(given).toLowerCase() !== ".json")
        throw usageError(`${JSON.stringify(given)} is not the name of a JSON file.`, { goal: "End it in .json" });
      const chosenPath = given && (await files.forWriting(given));
      const only = site && toOrigin(site, caller.cwd);
      // Playwright insists on a value, and Lax is how the browser treats a cookie that has none.
      const cookies = (await cookiesOfSite(context, only)).map((one) => ({ ...one, sameSite: one.sameSite ?? "Lax" }));
      const origins: OriginState[] = [];
      const wanted = (only ? [only] : [...sites.visited]).filter((one) => isOpenTo(context, one));
      await inEachSite(
        context,
        wanted.map((origin) => ({ origin })),
        async ({ origin }, document) => {
          const localStorage = await document.module(ACCESS).storage("local");
          if (localStorage?.length) origins.push({ origin, localStorage });
        },
      );
      const path = chosenPath ?? (await newArtifact(context, "state", "json"));
      await changeFile(path, () => jsonText({ cookies, origins }), { isPrivate: true });
      return { path, cookies: cookies.length, origins: origins.map(({ origin }) => origin) };
    },
    render: (saved) => `saved ${tally(saved)} in ${saved.path}\nwhoever has that file is signed in: keep it out of git`,
  }),
  pageCommand({
    name: "state load",
    summary: "Add the cookies and local storage of a storageState file to this session's browser.",
    input: z.strictObject({ path: z.string().min(1), origin: Origin }),
    positionals: ["path"],
    examples: ["state load state.json"],
    ...common,
    needs: (input, caller) => need("load cookies and storage from a file", input, caller),
    async run({ path, origin: site }, context) {
      const { files, sites, permissions, caller, turn } = context;
      const file = readState(await files.forReading(path));
      const only = site && toOrigin(site, caller.cwd);
      const skipped: string[] = [];
      let cookies = 0;
      for (const cookie of file.cookies.filter(({ domain }) => !only || goesTo(domain, new URL(only).hostname))) {
        const name = `cookie ${quote(cookie.name)} of ${quote(cookie.domain)}`;
        if (!permissions.allowsCookiesOf(cookie.domain)) skipped.push(`${name}: outside the grant`);
        else if (cookie.expires >= 0 && cookie.expires < Date.now() / 1000) skipped.push(`${name}: expired`);
        else if (await turn.wait(siteDataOf(context).setCookie(cookie))) cookies++;
        else skipped.push(`${name}: refused by the browser`);
      }
      const stores = file.origins.flatMap(({ origin: given, localStorage, indexedDB }) => {
        const origin = webOrigin(given);
        if (only && origin !== only) return [];
        if (indexedDB?.length) skipped.push(`IndexedDB of ${quote(given)}: not supported`);
        if (origin && isOpenTo(context, origin)) return { origin, localStorage };
        skipped.push(`storage of ${quote(given)}: not a site that may be reached`);
        return [];
      });
      await inEachSite(context, stores, async ({ origin, localStorage }, document) => {
        if (!(await document.module(ACCESS).store("local", localStorage))) throw doesNotFit(origin);
        sites.visited.add(origin);
      });
      return { cookies, origins: stores.map(({ origin }) => origin), skipped };
    },
    render({ skipped, ...loaded }) {
      const lines = skipped.slice(0, 10).map((what) => `! skipped ${what}`);
      if (skipped.length > lines.length) lines.push(`! skipped ${skipped.length - lines.length} more`);
      return [`loaded ${tally(loaded)}`, ...lines].join("\n");
    },
  }),
];

function readState(path: string): z.output<typeof StateFile> {
  if (statSync(path).size > MAX_FILE_MIB * 2 ** 20) {
    const remedy = { goal: "Save the state of one origin" };
    throw tillerError("too-large", `${path} is over ${MAX_FILE_MIB} MiB.`, remedy);
  }
  try {
    return readJsonFile(path, StateFile, "file");
  } catch (error) {
    if (!hasCode(error, "file")) throw error;
    // People also bring a cookies.txt, or the list that a browser extension exports.
    const goal = `Give a UTF-8 file like {"cookies":[{"name":…,"value":…,"domain":…}]}, as Playwright and state save write it`;
    throw new TillerError({ ...error.toJSON(), remedy: { goal } });
  }
}
