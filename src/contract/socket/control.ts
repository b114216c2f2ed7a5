// What a local command asks of a daemon about a session's browser, as opposed to its pages.
import { shortHash } from "../../base/paths.ts";
import type { Mode } from "./messages.ts";

/** It may hold credentials, so it is kept in memory only, and shown by its origin. */
export type Endpoint =
  | { kind: "debugging"; url: string; headers?: Record<string, string> }
  | { kind: "webdriver"; url: string; headers?: Record<string, string>; capabilities?: object }
  /** The person's own browser, by its data folder if that is known. */
  | { kind: "running"; folder?: string };

/** Each control's input. */
export interface Controls {
  /** Opens the session in this daemon's browser, and makes that its browser from now on. */
  "session join": { endpoint?: Endpoint; headed?: boolean };
  /** Gives the profile to a person until they close the window, and then brings back all tabs. */
  "session hand over": { plain: boolean; url?: string; once?: boolean };
  "session rename": { to: string };
  "session describe": object;
}

/** The answer to every control. */
export interface SessionStatus {
  name: string;
  mode: Mode;
  profile?: string;
  /** In words, such as "a headless browser that Tiller launched". */
  browser: string;
  isOpen: boolean;
  isWithPerson: boolean;
  /** Only the tabs that the caller may see are listed. */
  tabs: { id: string; url: string; current: boolean }[];
  /** How many tabs the browser has that the session did not open. */
  otherTabs: number;
  /** Where the current tab is, or was going when it met a wall. Not masked, so never shown. */
  destination?: string;
  /** What to tell the agent, if the current tab is at a wall. */
  wall?: string;
}

/** Sessions share a connection to one endpoint, but each gets its own browser from a WebDriver server. */
export function daemonOfEndpoint(endpoint: Endpoint, session: string): string {
  if (endpoint.kind === "running") return `running-${shortHash(endpoint.folder ?? "")}`;
  const parts: unknown[] = [new URL(endpoint.url).href, endpoint.headers ?? {}];
  if (endpoint.kind === "webdriver") parts.push(endpoint.capabilities ?? {}, session);
  return `${endpoint.kind}-${shortHash(JSON.stringify(parts))}`;
}

export const endpointKindOfDaemon = (daemon: string): Endpoint["kind"] | undefined =>
  /^(debugging|webdriver|running)-/.exec(daemon)?.[1] as Endpoint["kind"] | undefined;
