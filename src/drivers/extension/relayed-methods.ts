// The only DevTools methods that the extension passes on. One attached tab could otherwise read every cookie.
import { refusal, type TillerError, tillerError } from "../../base/errors.ts";
import type { Profile, Switch } from "../../contract/extension/api.ts";
import { TIMER_SCRIPT } from "../timer-script.ts";

/** `upkeep` lets an attached page run on, wherever it has gone. `read` also holds for the tab on screen. */
export type Reach = "upkeep" | "read" | "act";

const METHODS: Record<Reach, Record<string, string>> = {
  upkeep: {
    CSS: "disable",
    Debugger: "disable",
    DOM: "disable",
    Emulation: "setFocusEmulationEnabled",
    Fetch: "continueRequest continueWithAuth disable enable failRequest",
    IO: "close",
    Log: "enable",
    Network: "enable",
    Page: "enable getFrameTree screencastFrameAck setInterceptFileChooserDialog setLifecycleEventsEnabled stopScreencast",
    Runtime: "enable releaseObject releaseObjectGroup removeBinding runIfWaitingForDebugger",
    Target: "setAutoAttach",
    Tiller: "watchTimers",
    Tracing: "end",
    WebMCP: "cancelInvocation disable",
  },
  read: {
    CSS: "enable getComputedStyleForNode getMatchedStylesForNode",
    Debugger: "enable",
    DOM: "describeNode enable getDocument performSearch requestNode resolveNode",
    DOMDebugger: "getEventListeners",
    IO: "read",
    Network: "getResponseBody loadNetworkResource streamResourceContent",
    Page: "captureScreenshot captureSnapshot createIsolatedWorld getLayoutMetrics printToPDF startScreencast",
    Runtime: "callFunctionOn discardConsoleEntries evaluate",
    WebMCP: "enable",
  },
  act: {
    Emulation:
      "clearDeviceMetricsOverride clearGeolocationOverride setCPUThrottlingRate setDeviceMetricsOverride setEmulatedMedia " +
      "setGeolocationOverride setLocaleOverride setTimezoneOverride setTouchEmulationEnabled setUserAgentOverride",
    Fetch: "continueResponse fulfillRequest getResponseBody",
    Input: "dispatchKeyEvent dispatchMouseEvent dispatchTouchEvent insertText",
    Network:
      "deleteCookies emulateNetworkConditions getCookies getRequestPostData setBypassServiceWorker setCacheDisabled setCookie",
    Page:
      "addScriptToEvaluateOnNewDocument getNavigationHistory handleJavaScriptDialog navigate navigateToHistoryEntry reload " +
      "removeScriptToEvaluateOnNewDocument stopLoading",
    Runtime: "addBinding terminateExecution",
    Tracing: "start",
    WebMCP: "invokeTool",
  },
};

const REACHES = new Map(
  Object.entries(METHODS).flatMap(([reach, domains]) =>
    Object.entries(domains).flatMap(([domain, names]) =>
      names.split(" ").map((name) => [`${domain}.${name}`, reach as Reach]),
    ),
  ),
);

const MISSING: Record<string, string> = {
  "Browser.setPermission": "set a site's permissions",
  "HeapProfiler.collectGarbage": "take heap snapshots",
};

type Params = Record<string, unknown> | undefined;

/** Tiller's own code always names its isolated world. */
function isCallersScript(method: string, params: Params): boolean {
  if (method === "Page.addScriptToEvaluateOnNewDocument") return !params?.worldName;
  return method === "Runtime.evaluate" && !params?.uniqueContextId && !params?.contextId;
}

type Command = [method: string, params: Params];

/**
 * The timer script runs in the page's world with no switch. So it crosses by name alone, and the extension puts in its
 * own copy: no source that a caller sends can pass for it.
 */
export function byName(method: string, params: Params): Command {
  const isTimerScript = method === "Page.addScriptToEvaluateOnNewDocument" && params?.source === TIMER_SCRIPT;
  return isTimerScript ? ["Tiller.watchTimers", {}] : [method, params];
}

export function inFull(method: string, params: Params): Command {
  const isTimerScript = method === "Tiller.watchTimers";
  return isTimerScript ? ["Page.addScriptToEvaluateOnNewDocument", { source: TIMER_SCRIPT }] : [method, params];
}

export const isCookieMethod = (method: string): boolean => /^(Network|Storage)\.\w+Cookies?$/.test(method);

/** Throws unless the method is listed and its switch is on. */
export function reachOf(method: string, params: Params, switches: Switch[]): Reach {
  const reach = REACHES.get(method);
  if (!reach) throw unsupported(MISSING[method] ?? `use ${method}`);
  // A signed-in request needs its address's cookies.
  const isForRequest = method === "Network.getCookies" && switches.includes("network");
  if (isCookieMethod(method) && !isForRequest) requireSwitch("cookies", switches);
  if (!isCallersScript(method, params)) return reach;
  requireSwitch("scripts", switches);
  return "act";
}

export function unsupported(what: string): TillerError {
  return tillerError("unsupported", `Tiller's extension cannot ${what}.`, {
    goal: "Use a browser that Tiller launches",
  });
}

export function requireSwitch(name: Switch, switches: Switch[]): void {
  if (switches.includes(name)) return;
  throw refusal(`That needs the "${name}" permission, which is off in this browser.`, {
    goal: "A person can turn it on in Tiller's popup",
  });
}

export function haltError(halted: NonNullable<Profile["halted"]>): TillerError {
  const how = halted === "stopped" ? "stopped Tiller" : "cancelled debugging";
  return refusal(`The person ${how} in this browser, so Tiller stays detached from every tab.`, {
    goal: "Ask them whether to go on; they can press Resume in Tiller's popup",
  });
}
