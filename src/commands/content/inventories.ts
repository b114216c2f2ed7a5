import * as z from "zod";
import { clip, estimateTokens, quote } from "../../base/text.ts";
import type { Item } from "../../contract/page/api.ts";
import { CONTENT } from "../../contract/page/modules/content.ts";
import { relativeUrl, showUrl } from "../../tab/happenings.ts";
import type { Frame } from "../../tab/see/frame.ts";
import { itemsOf } from "../../tab/see/item-index.ts";
import { roleAndName, showLine } from "../../tab/see/lines.ts";
import { locate } from "../../tab/see/locate.ts";
import { pageCommand, toRead } from "../define.ts";
import { gather, ListingInput, onePage, pageNote } from "./listing.ts";

const SHOWN_NAME = 100;
const SHOWN_URL = 2000;

const controlsOf = (frame: Frame): Item[] => frame.lines.flatMap(itemsOf).filter(({ kind }) => kind === "control");

/** An inline file's content is no use to read; its ref downloads it. */
const withoutContent = (url: string): string => url.replace(/^(data:[^;,]*).*/s, "$1,…");

function shortUrl(url: string, pageUrl: string): string {
  const page = pageUrl.split("#")[0] ?? "";
  return showUrl(url.startsWith(`${page}#`) ? url.slice(page.length) : relativeUrl(url, pageUrl), SHOWN_URL);
}

function firstOfEach<Entry>(entries: Entry[], keyOf: (entry: Entry) => string): Entry[] {
  const seen = new Set<string>();
  return entries.filter((entry) => !seen.has(keyOf(entry)) && seen.add(keyOf(entry)));
}

export const links = pageCommand({
  name: "links",
  summary: "List the links, each with its ref and address.",
  input: z.strictObject({
    ...ListingInput,
    find: z.string().min(1).optional().describe("Only those with this in their name or address."),
  }),
  positionals: ["target"],
  examples: ["links", "links nav", "links --find .pdf"],
  readOnly: true,
  needs: toRead,
  async run({ target, find, ...budget }, { turn }) {
    const scope = target && (await locate(turn, target));
    const found = await gather(turn, scope, async (frame, id) => {
      const items = controlsOf(frame).filter(({ role }) => role === "link");
      const urls = await frame.document.module(CONTENT).addresses(
        id,
        items.map((item) => item.id),
      );
      return items.flatMap((item, index) =>
        urls[index] === null ? [] : { item, url: withoutContent(urls[index] ?? "") },
      );
    });
    const wanted = found.filter(({ item, url }) =>
      `${item.name} ${url}`.toLowerCase().includes(find?.toLowerCase() ?? ""),
    );
    const base = turn.tab.url;
    const { shown, ...paged } = onePage(
      firstOfEach(wanted, ({ item, url }) =>
        /^https?:[^#]*(#.+)?$/.test(url) ? `${url} ${item.name}` : `${url} ${item.id}`,
      ),
      budget,
      ({ item, url }) => estimateTokens(`"${clip(item.name, SHOWN_NAME)}" @e1000 ${shortUrl(url, base)}`),
    );
    const listed = shown.map(({ url, ...handle }) => ({ ref: turn.refs.show(handle), name: handle.item.name, url }));
    return { links: listed, base, find, ...paged, target: scope && turn.refs.show(scope) };
  },
  render: ({ links: listed, base, find, ...paged }, spell) =>
    [
      ...listed.map(({ ref, name, url }) => `${quote(clip(name, SHOWN_NAME))} ${ref} ${shortUrl(url, base)}`.trimEnd()),
      ...pageNote("links", paged, spell, { find }),
    ].join("\n") || "(no links)",
});

export const assets = pageCommand({
  name: "assets",
  summary: "List the images, media and links to files, each with its ref and address.",
  input: z.strictObject(ListingInput),
  positionals: ["target"],
  examples: ["assets", "assets main"],
  readOnly: true,
  needs: toRead,
  async run({ target, ...budget }, { turn }) {
    const scope = target && (await locate(turn, target));
    const found = await gather(turn, scope, (frame, id) => frame.document.module(CONTENT).assets(id));
    const base = turn.tab.url;
    const { shown, ...paged } = onePage(
      firstOfEach(found, ({ kind, url }) => `${kind} ${url}`),
      budget,
      ({ name, url }) =>
        estimateTokens(`image "${clip(name, SHOWN_NAME)}" @e1000 100×100 ${shortUrl(withoutContent(url), base)}`),
    );
    const listed = shown.map(({ frame, item, url, ...asset }) => ({
      ref: turn.refs.show({ frame, item: frame.placed(item.id)?.item ?? item }),
      url: withoutContent(url),
      ...asset,
    }));
    return { assets: listed, base, ...paged, target: scope && turn.refs.show(scope) };
  },
  render: ({ assets: listed, base, ...paged }, spell) =>
    [
      ...listed.map(
        ({ kind, name, ref, width, height, url }) =>
          `${roleAndName({ role: kind, name }, SHOWN_NAME)} ${ref}${width ? ` ${width}×${height}` : ""} ${shortUrl(url, base)}`,
      ),
      ...pageNote("assets", paged, spell),
    ].join("\n") || "(no images, media or links to files)",
});

export const forms = pageCommand({
  name: "forms",
  summary: "List the forms: where each is sent, and its fields and buttons with refs.",
  input: z.strictObject(ListingInput),
  positionals: ["target"],
  examples: ["forms", "forms dialog"],
  readOnly: true,
  needs: toRead,
  async run({ target, ...budget }, { turn }) {
    const scope = target && (await locate(turn, target));
    const found = await gather(turn, scope, (frame, id) =>
      frame.document.module(CONTENT).forms(
        id,
        controlsOf(frame).flatMap((item) => (item.role === "link" ? [] : item.id)),
      ),
    );
    const fields = found.flatMap((form) =>
      form.controls.flatMap((id) => form.frame.placed(id) ?? []).map(({ item }) => ({ form, item })),
    );
    const { shown, ...paged } = onePage(fields, budget, ({ item }) =>
      estimateTokens(`${item.role} ${item.name} ${clip(item.value ?? "", 200)} @e1000 required`),
    );
    const listed = [...new Set(shown.map(({ form }) => form))].map((form) => {
      const { frame, item, method, action } = form;
      const lineOf = (control: Item): string =>
        showLine(turn.refs, { frame, line: { depth: 0, parts: [control] }, index: 0, depth: 0 });
      return {
        ref: item && turn.refs.show({ frame, item: frame.placed(item.id)?.item ?? { ...item, kind: "region" } }),
        name: item?.name,
        method,
        action,
        controls: shown.flatMap((field) => (field.form === form ? lineOf(field.item) : [])),
      };
    });
    return { forms: listed, base: turn.tab.url, ...paged, target: scope && turn.refs.show(scope) };
  },
  render: ({ forms: listed, base, ...paged }, spell) =>
    [
      ...listed.flatMap(({ ref, name = "", method, action, controls }) => [
        ref
          ? `${roleAndName({ role: "form", name }, SHOWN_NAME)} ${ref}${action ? ` ${method} ${shortUrl(action, base)}` : ""}`
          : "in no form",
        ...controls.map((line) => ` ${line}`),
      ]),
      ...pageNote("forms", paged, spell),
    ].join("\n") || "(no forms or fields)",
});
