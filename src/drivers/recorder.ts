import type { PageModule } from "../contract/page/api.ts";

/** A module that can be told to report to a global function of the engine's own world. */
export type ListeningModule = PageModule<{ listen(channel: string): void; stopListening(): void }>;

export interface Listener {
  /** What the module reported, from any document. */
  message(json: string): void;
  /** The browser, and not the page, has begun to load something in the main frame. */
  navigating(url: string, isReload: boolean): void;
  dialogAnswered(accepted: boolean, text: string): void;
}

/** Hearing from a page module in every document of a page. */
export interface Recorder {
  /** Starts the module in each document, now and before a new one's own scripts. Gives the function that ends it. */
  listen(module: ListeningModule, listener: Listener): Promise<() => void>;
  /** Whether a file chooser opens for the person, in place of being reported as an event. */
  showFileChoosers(shown: boolean): void;
}
