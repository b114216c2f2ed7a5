// What the popup and the service worker say to each other.
import type { HostApi, Overview, Profile, Switch } from "../src/contract/extension/api.ts";

export const CLIPBOARD: chrome.permissions.Permissions = { permissions: ["clipboardRead", "clipboardWrite"] };

export interface PopupState {
  profile: Profile;
  /** Absent while the host is connected. */
  problem?: string;
  overview: Overview;
  titles: Record<number, string>;
}

export interface WorkerApi extends Omit<HostApi, "refresh"> {
  setLabel(label: string): void;
  /** The clipboard's switch is the browser's own permission. */
  setSwitch(name: Exclude<Switch, "clipboard">, isOn: boolean): void;
  stop(): void;
  resume(): void;
}

export interface WorkerEvents {
  state: PopupState;
}
