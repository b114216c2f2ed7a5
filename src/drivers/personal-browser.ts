// What only the person's own browser has: their windows, their clipboard, and the switches in the popup.
import type { Bounds, ChromeWindow, Group, WindowState } from "../contract/extension/api.ts";
import type { PageDriver } from "./driver.ts";

/** The browser as one session sees it. A tab's number is the browser's own, and is the key of its `ListedTab`. */
export interface PersonalBrowser {
  /** Notes that the session uses that page, and puts one that it opened into its group. */
  hold(page: PageDriver): Promise<void>;
  numberOf(page: PageDriver): number | undefined;
  readClipboard(): Promise<string>;
  writeClipboard(text: string): Promise<void>;
  windows(): Promise<ChromeWindow[]>;
  /** Gives the usable part of the display that the person's front window is on. */
  workArea(): Promise<Bounds>;
  placeWindow(window: number, place: Partial<Bounds> & { state?: WindowState }): Promise<void>;
  openTabs(urls: string[], window: number | null): Promise<{ window: number; tabs: number[] }>;
  moveTab(tab: number, to: { index: number; window?: number }): Promise<void>;
  groupTabs(tabs: number[], group: Group | null): Promise<void>;
}
