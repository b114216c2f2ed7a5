import type { Emitter } from "../../base/emitter.ts";
import type { PageEvents } from "../driver.ts";
import type { CdpSession } from "./connection.ts";

/** What each of a page's capabilities is built on. */
export interface PageParts {
  /** The browser's own session. */
  root: CdpSession;
  session: CdpSession;
  targetId: string;
  /** Absent for the profile's own context. */
  browserContextId?: string;
  viewport?: { width: number; height: number };
  events: Emitter<PageEvents>;
  /** Calls back for the page's session and each cross-site frame's, now and later; a later one is still paused. */
  eachFrameSession(use: (session: CdpSession) => void): void;
}

/** One at a time: `Browser.grantPermissions` would deny the origin all that it does not list. */
export function setPermission(
  { root, browserContextId }: PageParts,
  origin: string,
  name: string,
  setting: "granted" | "prompt",
): Promise<unknown> {
  return root.send("Browser.setPermission", { permission: { name }, setting, origin, browserContextId });
}
