// What one caller may see and use of a tab. It travels with the call, and with whatever the call leaves behind.
import { ACCESS } from "../../contract/page/modules/access.ts";
import type { DocumentDriver, PageDriver } from "../../drivers/driver.ts";

/** Pages at these addresses hold only what the page around them put there. */
const HOSTLESS = /^(about:|data:|blob:null|chrome-error:)/;
/** A document never changes its place, so it is asked only once. */
const places = new WeakMap<DocumentDriver, Promise<string>>();

/** Gives a document's origin, or its address if it has none. */
export function placeOf(document: DocumentDriver): Promise<string> {
  return places.getOrInsertComputed(document, () => document.module(ACCESS).place());
}

export interface PlacedTab {
  id: string;
  url: string;
  driver: PageDriver;
}

/** Each `require` throws a refusal. */
export abstract class Access {
  /** This names the hosts that are allowed. It is undefined if all are, and then no frame has to be checked. */
  abstract get scope(): string | undefined;
  abstract allowsHost(url: string): boolean;
  abstract allowsTab(tab: PlacedTab): boolean;
  abstract allowsFile(url: string): boolean;
  abstract requireHost(url: string, subject: string): void;
  abstract requireTab(tab: PlacedTab): void;
  /** Tells the caller of something that is kept from them. */
  abstract withhold(what: string, url: string): void;

  excludes(url: string): boolean {
    return this.scope !== undefined && !HOSTLESS.test(url) && !this.allowsHost(url);
  }

  /** Gives a document's place if the caller may not see it. */
  async hiddenPlace(document: DocumentDriver): Promise<string | undefined> {
    const place = this.scope && (await placeOf(document));
    return place && this.excludes(place) ? place : undefined;
  }

  async requireDocument(document: DocumentDriver, subject = "That frame is from"): Promise<void> {
    const place = await this.hiddenPlace(document);
    if (place) this.requireHost(place, subject);
  }

  async requirePage(tab: PlacedTab, main: DocumentDriver): Promise<void> {
    this.requireTab(tab);
    await this.requireDocument(main, `The page in ${tab.id} is from`);
  }

  /** A copy of the whole page cannot leave a frame out. */
  requireAll(frames: Iterable<string>, subject = "That would include a frame from"): void {
    for (const place of frames) if (this.excludes(place)) this.requireHost(place, subject);
  }
}

/** This is for the person in the live view, and for Tiller's own housekeeping. */
export class FullAccess extends Access {
  readonly scope = undefined;
  allowsHost = (): boolean => true;
  allowsTab = (): boolean => true;
  allowsFile = (): boolean => true;
  requireHost(): void {}
  requireTab(): void {}
  withhold(): void {}
}
