// From a place in what the browser ran to the place in what the developer wrote.
import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { within } from "../base/time.ts";
import type { Place, Script, ScriptLister } from "../drivers/capture.ts";
import { relativeUrl, showUrl } from "../tab/happenings.ts";
import type { Tab } from "../tab/tab.ts";

/** A page that is blocked or stuck cannot list its scripts, and its places are then shown as they are. */
const PATIENCE_MS = 4000;

export type Mapped<Given extends Place = Place> = Given & {
  /** It is in a library, not in the developer's own code. */
  foreign?: boolean;
};

type Lookup = (place: Place) => Mapped | undefined;

const isLibrary = (url: string): boolean => url.includes("/node_modules/");

/** Lives for one answer, so that a rebuilt file is never read through its old map. */
export class Sources {
  readonly #tab: Tab;
  readonly #giveUpAt: number;
  readonly #scripts = new Map<ScriptLister, Promise<Script[]>>();
  readonly #maps = new Map<string, Promise<Lookup | undefined>>();

  constructor(tab: Tab) {
    this.#tab = tab;
    this.#giveUpAt = tab.hindrance() ? 0 : performance.now() + PATIENCE_MS;
  }

  async scripts(lister = this.#tab.driver.inspector?.scripts): Promise<Script[]> {
    if (!lister || this.#giveUpAt === 0) return [];
    const listing = this.#scripts.get(lister) ?? lister();
    this.#scripts.set(lister, listing);
    return (await within(this.#giveUpAt - performance.now(), listing)) ?? [];
  }

  async ofScript<Given extends Place>(place: Given, lister?: ScriptLister): Promise<Mapped<Given>> {
    // Libraries' maps are large, and their frames are not shown.
    if (isLibrary(place.url)) return { ...place, foreign: true };
    const script = (await this.scripts(lister)).findLast(({ url }) => url === place.url);
    return this.through(script?.sourceMapUrl, place);
  }

  async through<Given extends Place>(mapUrl: string | undefined, place: Given): Promise<Mapped<Given>> {
    if (!mapUrl) return place;
    const key = `${place.url} ${mapUrl.length}`;
    // A map that is missing or broken is the page's affair, and the place is still of use without it.
    const loading = this.#maps.get(key) ?? this.#load(mapUrl, place.url).catch(() => undefined);
    this.#maps.set(key, loading);
    const lookup = await within(this.#giveUpAt - performance.now(), loading);
    return { ...place, ...lookup?.(place) };
  }

  async #load(mapUrl: string, fileUrl: string): Promise<Lookup | undefined> {
    const isInline = mapUrl.startsWith("data:");
    const address = isInline ? fileUrl : new URL(mapUrl, fileUrl).href;
    const text = isInline ? await (await fetch(mapUrl)).text() : await this.#read(address, fileUrl);
    if (text === undefined) return undefined;
    const { AnyMap, isIgnored, originalPositionFor } = await import("@jridgewell/trace-mapping");
    const map = new AnyMap(text, address);
    return ({ line, column }) => {
      const found = originalPositionFor(map, { line, column: column - 1 });
      if (found.source === null) return undefined;
      const foreign = isLibrary(found.source) || isIgnored(map, found.source) || undefined;
      return { url: found.source, line: found.line, column: found.column + 1, foreign };
    };
  }

  /** The page names the map, so it is read only from where its script came. */
  async #read(url: string, fileUrl: string): Promise<string | undefined> {
    const { driver: page, initiator } = this.#tab;
    if (new URL(url).origin !== new URL(fileUrl).origin) return undefined;
    if (/^https?:/.test(url)) return page.inspector?.load(url);
    const isAllowed = fileUrl.startsWith("file:") && initiator?.allowsFile(url);
    return isAllowed ? new TextDecoder().decode(await readFile(fileURLToPath(url))) : undefined;
  }
}

export function showPlace({ url, line, column }: Omit<Place, "column"> & { column?: number }, pageUrl: string): string {
  const file = showUrl(relativeUrl(url, pageUrl).replace(/\?.*/s, ""), 120);
  return [file, line, column].filter(Boolean).join(":");
}
