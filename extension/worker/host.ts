// Keeps a connection to the native-messaging host. While it is open, the browser also keeps this worker alive.
import { Emitter } from "../../src/base/emitter.ts";
import {
  EXTENSION_PROTOCOL,
  type ExtensionApi,
  type ExtensionEvents,
  HOST_NAME,
  type HostApi,
  type HostEvents,
  type Overview,
} from "../../src/contract/extension/api.ts";
import { type Handlers, Peer, type PeerMessage } from "../../src/contract/extension/peer.ts";
import { useClipboard } from "./clipboard.ts";
import { cancelDownload, forgetDownload } from "./downloads.ts";
import { assignTab, openTab } from "./own-tabs.ts";
import { profile } from "./profile.ts";
import { attach, closeTab, detach, detachAll, grantedCookies, relay, requireRunning } from "./relay.ts";
import { requireReach, setGranted, surveyed, tabsIfChanged } from "./tabs.ts";
import { windowApi } from "./windows.ts";

const FIRST_RETRY_MS = 100;
const LAST_RETRY_MS = 10_000;
const NOTHING: Overview = { grants: [], agents: [], uses: [], questions: [] };
const NOT_INSTALLED = "Tiller is not set up for this browser.";

const api: Handlers<ExtensionApi> = {
  ...windowApi,
  tabs: tabsIfChanged,
  openTab() {
    requireRunning();
    return openTab();
  },
  assignTab,
  closeTab,
  attach,
  detach,
  async title(tab) {
    requireReach(tab, "read");
    const { title = "", url = "" } = await chrome.tabs.get(tab);
    return { title, url };
  },
  cdp: relay,
  cookies: grantedCookies,
  cancelDownload,
  forgetDownload,
  readClipboard: () => useClipboard(),
  writeClipboard: async (text) => void (await useClipboard(text)),
};

export class Host {
  readonly events = new Emitter<{ changed: undefined }>();
  peer: Peer<HostApi, HostEvents, ExtensionEvents> | undefined;
  problem: string | undefined = "Connecting…";
  overview = NOTHING;
  #retryMs = FIRST_RETRY_MS;
  #retry: ReturnType<typeof setTimeout> | undefined;

  connect(): void {
    if (this.peer) return;
    clearTimeout(this.#retry);
    const port = chrome.runtime.connectNative(HOST_NAME);
    const peer = new Peer<HostApi, HostEvents, ExtensionEvents>((message) => port.postMessage(message));
    let fault: string | undefined;
    this.peer = peer;
    peer.serve(api);
    peer.events.on("granted", setGranted);
    peer.events.on("overview", (overview) => this.#update({ overview }));
    peer.events.on("fault", (message) => {
      fault = message;
    });
    peer.events.on("ready", () => {
      this.#retryMs = FIRST_RETRY_MS;
      this.#update({ problem: undefined });
    });
    port.onMessage.addListener(inOrder((message) => peer.receive(message)));
    port.onDisconnect.addListener(() => {
      const cause = chrome.runtime.lastError?.message ?? "";
      peer.close(new Error("The host has ended."));
      const problem = fault ?? (/not found|forbidden/.test(cause) ? NOT_INSTALLED : "Tiller's daemon has ended.");
      void this.#lose(problem);
    });
    peer.tell("hello", { protocol: EXTENSION_PROTOCOL, profile });
  }

  async #lose(problem: string): Promise<void> {
    setGranted({ act: [], full: [] });
    this.#update({ problem, overview: NOTHING });
    await detachAll();
    this.peer = undefined;
    this.#retry = setTimeout(() => this.connect(), this.#retryMs);
    this.#retryMs = Math.min(this.#retryMs * 2, LAST_RETRY_MS);
  }

  #update(change: Partial<Pick<Host, "problem" | "overview">>): void {
    Object.assign(this, change);
    this.events.emit("changed", undefined);
  }
}

/** The host sends a batch of messages whole, or in pieces of its JSON that end with an empty one. */
function inOrder(receive: (message: PeerMessage) => void): (sent: PeerMessage[] | string) => void {
  let pieces = "";
  let last = Promise.resolve();
  return (sent) => {
    if (typeof sent === "string" && sent !== "") {
      pieces += sent;
      return;
    }
    const batch: PeerMessage[] = typeof sent === "string" ? JSON.parse(pieces) : sent;
    pieces = "";
    // Policy goes by where each tab is now.
    last = last.then(surveyed).then(() => batch.forEach(receive));
  };
}
