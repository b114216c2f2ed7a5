// The mode that `switch-mode --remember-site` chose for each host.
import * as z from "zod";
import { changeFile, jsonText } from "../base/locked-file.ts";
import { MODES, type Mode } from "../contract/socket/messages.ts";
import { readJsonFile } from "./json-file.ts";
import { siteModesFile } from "./sources.ts";

const SiteModes = z.strictObject({
  version: z.literal(1).default(1),
  sites: z.record(z.string(), z.enum(MODES)).default({}),
});

export function siteModes(home: string): Map<string, Mode> {
  return new Map(Object.entries(readJsonFile(siteModesFile(home), SiteModes).sites));
}

export async function rememberSite(home: string, host: string, mode: Mode): Promise<void> {
  const edit = (): string => jsonText({ version: 1, sites: Object.fromEntries(siteModes(home).set(host, mode)) });
  await changeFile(siteModesFile(home), edit, { isPrivate: true });
}
