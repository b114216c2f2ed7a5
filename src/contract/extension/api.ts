// What the extension and its native-messaging host say to each other. Both bundle this, so it imports nothing of Node's.
import type { ErrorData } from "../../base/errors.ts";
import type { Approval, ApprovalRequest } from "../socket/messages.ts";

export const HOST_NAME = "dev.tiller.host";
export const EXTENSION_PROTOCOL = 1;

/** What a person turns on in the popup. Each is off until then, whatever the grants say. */
export const SWITCHES = ["scripts", "network", "cookies", "clipboard"] as const;
export type Switch = (typeof SWITCHES)[number];

export interface Profile {
  id: string;
  label?: string;
  switches: Switch[];
  /** Nothing is attached to until the person resumes. */
  halted?: "stopped" | "cancelled";
}

/** The hosts on which some agent has at least that tier. */
export interface GrantedHosts {
  act: string[];
  full: string[];
}

/** The address of a tab that the caller may know nothing of. */
export const WITHHELD = "withheld:";

export interface ChromeTab {
  id: number;
  window: number;
  url: string;
  title: string;
  isOnScreen: boolean;
  isPinned: boolean;
  /** The session that opened it. */
  owner?: string;
}

export interface Bounds {
  left: number;
  top: number;
  width: number;
  height: number;
}

export const WINDOW_STATES = ["normal", "minimized", "maximized"] as const;
export type WindowState = (typeof WINDOW_STATES)[number];

export const GROUP_COLORS = ["grey", "blue", "red", "yellow", "green", "pink", "purple", "cyan", "orange"] as const;

export interface Group {
  name: string;
  color?: (typeof GROUP_COLORS)[number];
  collapsed?: boolean;
}

export interface ChromeWindow extends Bounds {
  id: number;
  state: WindowState;
  tabs: (ChromeTab & { group?: Group })[];
}

export interface Holder {
  agent: string;
  session: string;
}

export interface CdpCommand {
  tab: number;
  /** A frame or a worker is addressed by its own DevTools session. */
  sessionId?: string;
  method: string;
  params?: Record<string, unknown>;
}

export interface GrantRow {
  agent: string;
  tier: "read" | "act" | "full";
  hosts: string[];
  ownOnly?: boolean;
}

export interface PendingQuestion extends ApprovalRequest {
  id: number;
}

/** What the popup shows of the daemon. */
export interface Overview {
  grants: GrantRow[];
  /** These agents have called since the daemon started. */
  agents: string[];
  uses: (Holder & { tab: number })[];
  questions: PendingQuestion[];
}

export interface ExtensionApi {
  /** Gives null if the tabs are as they were when last asked for. */
  tabs(): ChromeTab[] | null;
  openTab(): number;
  /** Puts a tab that Tiller opened into its session's group. */
  assignTab(tab: number, holder: Holder): void;
  closeTab(tab: number): void;
  /** `target` is the tab's id in the DevTools protocol. */
  attach(tab: number): { target: string; url: string };
  detach(tab: number): void;
  title(tab: number): { title: string; url: string };
  cdp(command: CdpCommand): unknown;
  /** Gives the cookies of the hosts with a full grant. */
  cookies(tab: number): unknown;
  cancelDownload(guid: string): void;
  forgetDownload(guid: string): void;
  readClipboard(): string;
  writeClipboard(text: string): void;
  windows(): ChromeWindow[];
  workArea(): Bounds;
  placeWindow(window: number, place: Partial<Bounds> & { state?: WindowState }): void;
  /** Tabs for the person to keep, in a new window if none is given. */
  openTabs(urls: string[], window: number | null): { window: number; tabs: number[] };
  moveTab(tab: number, to: { index: number; window?: number }): void;
  /** With no group, the tabs are taken out of theirs. */
  groupTabs(tabs: number[], group: Group | null): void;
}

export interface ExtensionEvents {
  hello: { protocol: number; profile: Profile };
  profile: Profile;
  cdp: CdpCommand;
  /** There is a cause if the tab is still open. */
  detached: { tab: number; cause?: ErrorData };
  opened: { tab: number; opener: number };
  /** Only downloads that an agent started are reported. */
  download: {
    tab: number;
    guid: string;
    beginning?: { url: string; suggestedFilename: string };
    received: number;
    total: number;
    file?: string;
    failed?: boolean;
  };
}

export interface HostApi {
  refresh(): void;
  setGrant(grant: GrantRow): void;
  removeGrant(agent: string): void;
  answer(question: number, approval: Approval): void;
}

export interface HostEvents {
  ready: null;
  /** The host cannot serve, and is about to end. */
  fault: string;
  granted: GrantedHosts;
  overview: Overview;
}
