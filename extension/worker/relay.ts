// Passes listed DevTools methods to tabs that policy allows, and their events back.

import { Emitter } from "../../src/base/emitter.ts";
import { refusal, type TillerError, tillerError } from "../../src/base/errors.ts";
import type { CdpCommand, ExtensionEvents, Profile } from "../../src/contract/extension/api.ts";
import { KeepRendering } from "../../src/drivers/cdp/keep-rendering.ts";
import {
  haltError,
  inFull,
  isCookieMethod,
  reachOf,
  requireSwitch,
} from "../../src/drivers/extension/relayed-methods.ts";
import { coversDomain, coversUrl } from "../../src/policy/hosts.ts";
import { claimPopup, wasLatelyInFront } from "./own-tabs.ts";
import { changeProfile, profile } from "./profile.ts";
import { granted, mayReach, owners, requireReach, setOwner } from "./tabs.ts";

/** For this long after an agent's input, what a tab that the person uses opens or downloads is the agent's doing. */
const ACTING_MS = 5000;
const DETACHING_MS = 2000;
const TELLING_EVENTS =
  /^(Runtime\.(consoleAPICalled|exceptionThrown)|Log\.|Network\.(requestWillBeSent|webSocket|eventSource)|Page\.screencastFrame)/;

interface Attachment {
  target: string;
  actedAt: number;
  rendering: KeepRendering;
  isClosing?: boolean;
}

export const relayEvents = new Emitter<Pick<ExtensionEvents, "cdp" | "detached" | "opened">>();
const attached = new Map<number, Attachment>();

export function isAgentsDoing(tab: number): boolean {
  const attachment = attached.get(tab);
  if (!attachment) return false;
  return performance.now() - attachment.actedAt < ACTING_MS || (owners.has(tab) && !wasLatelyInFront(tab));
}

export function requireRunning(): void {
  if (profile.halted) throw haltError(profile.halted);
}

export async function attach(tabId: number): Promise<{ target: string; url: string }> {
  requireRunning();
  requireReach(tabId, "read");
  await chrome.debugger.attach({ tabId }, "1.3").catch((error) => Promise.reject(whyNot(error)));
  try {
    const { targetInfo } = await send<{ targetInfo: { targetId: string; url: string } }>(tabId, "Target.getTargetInfo");
    requireRunning();
    const rendering = new KeepRendering((method, params) => chrome.debugger.sendCommand({ tabId }, method, params));
    rendering.isNeeded = true;
    attached.set(tabId, { target: targetInfo.targetId, actedAt: -Infinity, rendering });
    return { target: targetInfo.targetId, url: targetInfo.url };
  } catch (error) {
    await detach(tabId);
    throw error;
  }
}

export async function detach(tabId: number): Promise<void> {
  // A popup that no session took is the person's.
  if (owners.get(tabId) === "") setOwner(tabId, undefined);
  attached.get(tabId)?.rendering.end();
  attached.delete(tabId);
  await chrome.debugger.detach({ tabId }).catch(() => {});
}

/** Also from those that an earlier run of this worker attached to. */
export async function detachAll(): Promise<void> {
  const targets = await chrome.debugger.getTargets();
  await Promise.all(targets.map(({ attached, tabId }) => attached && tabId !== undefined && detach(tabId)));
}

export async function halt(halted: NonNullable<Profile["halted"]>): Promise<void> {
  const saving = changeProfile({ halted });
  for (const tab of attached.keys()) relayEvents.emit("detached", { tab, cause: haltError(halted).toJSON() });
  for (const { rendering } of attached.values()) rendering.end();
  attached.clear();
  await Promise.all([saving, detachAll()]);
}

export async function closeTab(tab: number): Promise<void> {
  requireRunning();
  requireReach(tab, "act");
  const attachment = attached.get(tab);
  if (!attachment) return chrome.tabs.remove(tab);
  attachment.isClosing = true;
  // Unlike `tabs.remove`, this puts no "Leave site?" question before the person.
  const closing = chrome.debugger.sendCommand({ tabId: tab }, "Target.closeTarget", { targetId: attachment.target });
  // The browser refuses that once another extension, such as its PDF viewer, has a frame there.
  await closing.catch(() => chrome.tabs.remove(tab));
  // And it may agree, and then forget as a new page arrives.
  setTimeout(() => chrome.tabs.remove(tab).catch(() => {}), DETACHING_MS);
}

export async function relay({ tab, sessionId, method, params }: CdpCommand): Promise<unknown> {
  requireRunning();
  const attachment = attached.get(tab);
  if (!attachment) {
    await newsOfDetaching(tab);
    throw new Error("Not attached to that tab.");
  }
  const reach = reachOf(method, params, profile.switches);
  requireReach(tab, reach);
  if (isCookieMethod(method)) requireCookieHosts(params ?? {});
  if (method === "Page.navigate" && !/^(https?:|about:blank$)/.test(String(params?.url)))
    throw refused("This browser opens only http and https addresses for an agent.");
  if (reach === "act") attachment.actedAt = performance.now();
  return attachment.rendering.around(method, params, () => send(tab, ...inFull(method, params), sessionId));
}

export async function grantedCookies(tab: number): Promise<unknown> {
  requireRunning();
  requireSwitch("cookies", profile.switches);
  const { cookies } = await send<{ cookies: { domain: string }[] }>(tab, "Storage.getCookies");
  return { cookies: cookies.filter(({ domain }) => isCookieOfGrant(domain)) };
}

export function watchDebugger(): void {
  chrome.debugger.onEvent.addListener(({ tabId: tab = -1, sessionId }, method, given) => {
    const attachment = attached.get(tab);
    if (!attachment) return;
    const params = given as CdpCommand["params"];
    const isWithheld = TELLING_EVENTS.test(method) && !mayReach(tab, "read");
    if (method === "Page.screencastFrame" && (isWithheld || !attachment.rendering.isWatched))
      send(tab, "Page.screencastFrameAck", { sessionId: params?.sessionId }).catch(() => {});
    else if (!isWithheld && (owners.has(tab) || withoutWhatWasSent(method, params)))
      relayEvents.emit("cdp", { tab, sessionId, method, params });
  });
  chrome.debugger.onDetach.addListener(async ({ tabId: tab = -1 }, reason) => {
    const attachment = attached.get(tab);
    if (!attachment) return;
    attachment.rendering.end();
    if (reason === "canceled_by_user") return halt("cancelled");
    attached.delete(tab);
    relayEvents.emit("detached", { tab, cause: attachment.isClosing ? undefined : (await causeOfLoss(tab))?.toJSON() });
  });
  chrome.webNavigation.onCreatedNavigationTarget.addListener(async ({ sourceTabId, tabId }) => {
    if (!isAgentsDoing(sourceTabId)) return;
    await claimPopup(tabId);
    relayEvents.emit("opened", { tab: tabId, opener: sourceTabId });
  });
}

async function send<Result>(tabId: number, method: string, params?: object, sessionId?: string): Promise<Result> {
  try {
    return (await chrome.debugger.sendCommand({ tabId, sessionId }, method, { ...params })) as Result;
  } catch (error) {
    // The protocol's own errors come as JSON in the message.
    const { message } = error as Error;
    if (message.startsWith("{")) throw new Error(JSON.parse(message).message);
    await newsOfDetaching(tabId);
    throw new Error(`Not attached: ${message}`);
  }
}

/** Commands fail before the browser says why, and the host has to hear the cause first. */
function newsOfDetaching(tabId: number): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      stop();
      resolve();
    };
    const stop = relayEvents.on("detached", ({ tab }) => tab === tabId && end());
    setTimeout(end, DETACHING_MS);
  });
}

/** What a person's page sends holds what they typed. False if nothing of the event is left. */
function withoutWhatWasSent(method: string, params: CdpCommand["params"]): boolean {
  if (method === "Network.requestWillBeSent")
    Object.assign(params?.request ?? {}, { postData: undefined, postDataEntries: undefined, hasPostData: false });
  return method !== "Network.webSocketFrameSent";
}

/** A granted host is also sent the cookies of its parent domains. */
function isCookieOfGrant(domain: string): boolean {
  const isParent = domain.startsWith(".") && granted.full.some((host) => host.replace(/:\d+$/, "").endsWith(domain));
  return isParent || coversDomain(granted.full, domain);
}

function requireCookieHosts({ urls, url, domain }: Record<string, unknown>): void {
  const isAllowed = Array.isArray(urls)
    ? urls.every((one) => coversUrl(granted.full, one))
    : url === undefined && typeof domain === "string" && isCookieOfGrant(domain);
  if (!isAllowed) throw refused("Cookies need a full grant on their host.");
}

function refused(message: string): TillerError {
  return refusal(message, { goal: "See the grants", command: "grants" });
}

/** The browser gives one reason for a closed tab and for a page that has become out of reach. Trying again tells. */
async function causeOfLoss(tabId: number): Promise<TillerError | undefined> {
  try {
    await chrome.debugger.attach({ tabId }, "1.3");
    await detach(tabId);
    const message =
      "The browser detached Tiller from the tab. Another extension, such as a password manager, does that by putting its own frame into the page.";
    return tillerError("stale", message, { goal: "See what is there now", command: "snapshot" });
  } catch (error) {
    if (!/No tab|No target/.test((error as Error).message)) return whyNot(error as Error);
  }
}

function whyNot({ message }: Error): TillerError {
  if (/No tab|No target/.test(message))
    return tillerError("tab-closed", "That tab has closed.", { goal: "See the others", command: "tabs" });
  const isForeignFrame = message.includes("different extension");
  return tillerError(
    "unsupported",
    isForeignFrame
      ? "Another extension, such as a password manager, has put its own frame into the page, and the browser lets no debugger into such a page."
      : `The browser lets no debugger into that tab: ${message.replace(/\.$/, "")}.`,
    {
      goal: isForeignFrame
        ? "Ask the person to turn that extension off for this site and reload, or use a browser that Tiller launches"
        : "Use another tab, or a browser that Tiller launches",
    },
  );
}
