// The mode that `switch-mode --remember-site` chose for each host.
import writeFileAtomic from "write-file-atomic";
import * as z from "zod";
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
  const sites = Object.fromEntries(siteModes(home).set(host, mode));
  await writeFileAtomic(siteModesFile(home), `${JSON.stringify({ version: 1, sites }, null, 2)}\n`, { mode: 0o600 });
}
