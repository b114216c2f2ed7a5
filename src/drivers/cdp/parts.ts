import type { Emitter } from "../../base/emitter.ts";
import type { ScriptLister } from "../capture.ts";
import type { PageEvents } from "../driver.ts";
import type { Emulation } from "../inspector.ts";
import type { CdpSession } from "./connection.ts";

/** What each of a page's capabilities is built on. */
export interface PageParts {
  /** The browser's own session. */
  root: CdpSession;
  session: CdpSession;
  targetId: string;
  /** A page in the profile's own context has none. */
  browserContextId?: string;
  viewport?: { width: number; height: number };
  events: Emitter<PageEvents>;
  /** The page's session and those of its cross-site frames. */
  frameSessions: ReadonlySet<CdpSession>;
  /** Lists the scripts of the page's own session. */
  scripts: ScriptLister;
  /** What the page is emulating now. */
  emulation: Emulation;
  /** Calls back for the page's session and each cross-site frame's, now and later; a later one is still paused. */
  eachFrameSession(use: (session: CdpSession) => void): void;
}

/** Sets one permission, since `Browser.grantPermissions` would deny the origin all that it does not list. */
export function setPermission(
  { root, browserContextId }: PageParts,
  origin: string,
  name: string,
  setting: "granted" | "prompt",
): Promise<unknown> {
  return root.send("Browser.setPermission", { permission: { name }, setting, origin, browserContextId });
}
