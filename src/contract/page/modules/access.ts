import type { NodeId, PageModule } from "../api.ts";

export type StorageArea = "local" | "session";

export interface StorageItem {
  name: string;
  value: string;
}

export interface AccessApi {
  /** The origin where the document has one, which a blank frame takes from its maker; else its address. */
  place(): string;
  /** The frame element that has the focus, if one does. */
  focusedFrame(): NodeId | null;
  /** Replaces the selection in that field with a secret. False if it does not have the focus. */
  insertInto(field: NodeId, text: string): boolean;
  /** Gives null where the document has no storage. */
  storage(area: StorageArea): StorageItem[] | null;
  /** Gives false if the items do not fit. */
  store(area: StorageArea, items: StorageItem[]): boolean;
  unstore(area: StorageArea, names: string[]): void;
  /** Where a page keeps its tokens: meta tags, hidden fields and storage. */
  namedValues(): StorageItem[];
  readClipboard(): Promise<string>;
  writeClipboard(text: string): Promise<void>;
}

export const ACCESS: PageModule<AccessApi> = { name: "access" };
