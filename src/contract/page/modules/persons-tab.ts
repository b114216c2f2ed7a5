import type { NodeId, PageModule, Point } from "../api.ts";

export interface TypedApi {
  /** From now on, fields and editors read as `***` to Tiller's scripts in this document. */
  conceal(): void;
  /** Lets a field be read for as long as it holds what it holds now. */
  disclose(field: NodeId): void;
}

export interface NewTabsApi {
  /** Whether a click there would follow a link into a new tab. */
  opensTab(point: Point): boolean;
}

export const TYPED: PageModule<TypedApi> = { name: "typed" };
export const NEW_TABS: PageModule<NewTabsApi> = { name: "new-tabs" };
