import type { Emitter } from "../../base/emitter.ts";
import type { PageEvents } from "../driver.ts";
import type { BidiConnection, BidiEvents } from "./connection.ts";

/** What each part of a page is built on. */
export interface PageParts {
  connection: BidiConnection;
  /** The id of the main frame, which the protocol calls a top-level browsing context. */
  id: string;
  userContext: string;
  /** The browser's events for this page and its frames. */
  incoming: Emitter<BidiEvents>;
  events: Emitter<PageEvents>;
}
