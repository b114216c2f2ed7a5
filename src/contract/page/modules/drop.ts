import type { NodeId, PageModule } from "../api.ts";

export interface DropApi {
  /** Gives a file input to put the files in. */
  carrier(): NodeId;
  /** Drops those files on an element, and gives whether the page takes drops there. */
  drop(zone: NodeId): boolean;
}

export const DROP: PageModule<DropApi> = { name: "drop" };
