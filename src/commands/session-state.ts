import { Routes } from "../debug/conditions/routes.ts";
import type { Heap } from "../debug/quality/heap.ts";
import type { Tab } from "../tab/tab.ts";
import type { Recording } from "../workflows/recording.ts";

interface TabState {
  routes: Routes;
  /** The latest heap snapshot, without its objects. */
  heap?: Pick<Heap, "classes" | "bytes" | "lastId"> & { page: number };
}

export class SessionState {
  recording: Recording | undefined;
  /** The tab that is being traced, and the pages and frames that it has loaded meanwhile. */
  trace: { tab: Tab; places: Set<string>; stopListening(): void } | undefined;
  /** Which tab had which number in the latest replay, for one that is resumed. */
  readonly replayedTabs = new Map<number, Tab>();
  readonly #tabs = new WeakMap<Tab, TabState>();

  of(tab: Tab): TabState {
    return this.#tabs.getOrInsertComputed(tab, () => ({ routes: new Routes(tab) }));
  }
}
