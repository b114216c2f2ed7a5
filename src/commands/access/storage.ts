import * as z from "zod";
import { type TillerError, tillerError } from "../../base/errors.ts";
import { clip, count, quote } from "../../base/text.ts";
import { ACCESS, type AccessApi, type StorageArea, type StorageItem } from "../../contract/page/modules/access.ts";
import type { Remote } from "../../drivers/driver.ts";
import type { Need } from "../../policy/permissions.ts";
import type { Turn } from "../../tab/turn.ts";
import { pageCommand } from "../define.ts";

const LISTED_LENGTH = 200;
const Area = z.enum(["local", "session"]);
const need = (purpose: string) => (): Need => ({ tier: "full", reaches: "storage", purpose });

async function open(turn: Turn, area: StorageArea): Promise<{ page: Remote<AccessApi>; items: StorageItem[] }> {
  const page = (await turn.mainFrame()).document.module(ACCESS);
  const items = await turn.wait(page.storage(area));
  if (items) return { page, items };
  const remedy = { goal: "Open a site", command: "open", input: { url: "URL" } };
  throw tillerError("no-page", "This page has no storage.", remedy);
}

export function doesNotFit(where: string): TillerError {
  const remedy = { goal: "Store less, or clear some first", command: "storage clear", input: { area: "local" } };
  return tillerError("too-large", `That does not fit in the storage of ${where}.`, remedy);
}

export const storage = [
  pageCommand({
    name: "storage",
    summary: "List the page's local or session storage, or give one key's whole value.",
    input: z.strictObject({ area: Area.default("local"), key: z.string().optional() }),
    positionals: ["area", "key"],
    examples: ["storage", "storage session cart"],
    readOnly: true,
    printsValue: true,
    needs: need("read storage values"),
    async run({ area, key }, { turn, reveal, secrets }): Promise<(StorageItem & { length: number })[] | string> {
      const { items } = await open(turn, area);
      if (key === undefined)
        return items.map(({ name, value }) => ({
          name,
          value: reveal(clip(secrets.mask(value, { onlyPasswords: true }), LISTED_LENGTH)),
          length: value.length,
        }));
      const item = items.find(({ name }) => name === key);
      if (item) return reveal(item.value);
      const remedy = { goal: "List the keys", command: "storage", input: { area } };
      throw tillerError("not-found", `There is no key ${quote(key)} in ${area} storage.`, remedy);
    },
    render(data) {
      if (typeof data === "string") return quote(data);
      const lines = data.map(({ name, value, length }) => {
        const rest = length > LISTED_LENGTH ? ` (${length} characters; give the key for all)` : "";
        return `${quote(name)} = ${quote(value)}${rest}`;
      });
      return lines.join("\n") || "no keys";
    },
  }),
  pageCommand({
    name: "storage set",
    summary: "Set a key in the page's local or session storage.",
    input: z.strictObject({ area: Area, key: z.string(), value: z.string() }),
    positionals: ["area", "key", "value"],
    stdin: "value",
    examples: ["storage set local theme dark"],
    needs: need("change storage"),
    async run({ area, key, value }, { turn }) {
      const { page } = await open(turn, area);
      if (!(await turn.wait(page.store(area, [{ name: key, value }])))) throw doesNotFit("this page");
      return { area, key };
    },
    render: ({ area, key }) => `set ${quote(key)} in ${area} storage`,
  }),
  pageCommand({
    name: "storage clear",
    summary: "Delete one key, or all, from the page's local or session storage.",
    input: z.strictObject({ area: Area, key: z.string().optional() }),
    positionals: ["area", "key"],
    examples: ["storage clear session", "storage clear local theme"],
    needs: need("change storage"),
    async run({ area, key }, { turn }) {
      const { page, items } = await open(turn, area);
      const names = items.map(({ name }) => name).filter((name) => (key ?? name) === name);
      await turn.wait(page.unstore(area, names));
      return { area, deleted: names.length };
    },
    render: ({ area, deleted }) => `deleted ${count(deleted, "key")} from ${area} storage`,
  }),
];
