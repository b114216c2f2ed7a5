// The service worker. Listeners are added at once, because only those can wake it.
import { Peer } from "../../src/contract/extension/peer.ts";
import type { PopupState, WorkerApi, WorkerEvents } from "../popup-link.ts";
import { downloadEvents, watchDownloads } from "./downloads.ts";
import { Host } from "./host.ts";
import { watchFocus } from "./own-tabs.ts";
import { changeProfile, followClipboard, loadProfile, profile, profileEvents, setLabel, setSwitch } from "./profile.ts";
import { detachAll, halt, relayEvents, watchDebugger } from "./relay.ts";
import { loadOwners, survey, titleOf, watchTabs } from "./tabs.ts";

const host = new Host();
const popups = new Set<Peer<object, object, WorkerEvents>>();
const started = Promise.all([loadProfile(), loadOwners(), survey(), watchFocus(), detachAll()]);
const connect = (): void => void started.then(() => host.connect());

function connected(): NonNullable<Host["peer"]> {
  if (!host.peer) throw new Error(host.problem);
  return host.peer;
}

function show(): void {
  const { problem, overview } = host;
  const titles = Object.fromEntries(overview.uses.map(({ tab }) => [tab, titleOf(tab)]));
  const state: PopupState = { profile, problem, overview, titles };
  for (const popup of popups) popup.tell("state", state);
  const asked = overview.questions.length;
  void chrome.action.setBadgeText({ text: profile.halted ? "off" : asked > 0 ? String(asked) : "" });
  void chrome.action.setBadgeBackgroundColor({ color: profile.halted ? "#5f6b76" : "#b45309" });
}

async function servePopup(port: chrome.runtime.Port): Promise<void> {
  const popup = new Peer<object, object, WorkerEvents>((message) => port.postMessage(message));
  popups.add(popup);
  popup.serve<WorkerApi>({
    setLabel,
    setSwitch,
    stop: () => halt("stopped"),
    resume: () => changeProfile({ halted: undefined }),
    setGrant: (grant) => connected().call("setGrant", grant),
    removeGrant: (agent) => connected().call("removeGrant", agent),
    answer: (question, approval) => connected().call("answer", question, approval),
  });
  port.onMessage.addListener((message) => popup.receive(message));
  port.onDisconnect.addListener(() => {
    popups.delete(popup);
    popup.close(new Error("The popup has closed."));
  });
  await started;
  show();
  host.connect();
  if (!host.problem) await connected().call("refresh");
}

watchTabs();
watchDebugger();
watchDownloads();
for (const name of ["cdp", "detached", "opened"] as const) relayEvents.on(name, (data) => host.peer?.tell(name, data));
downloadEvents.on("download", (data) => host.peer?.tell("download", data));
host.events.on("changed", show);
profileEvents.on("changed", () => {
  host.peer?.tell("profile", profile);
  show();
});

chrome.runtime.onConnect.addListener((port) => void servePopup(port));
chrome.permissions.onAdded.addListener(() => void started.then(followClipboard));
chrome.permissions.onRemoved.addListener(() => void started.then(followClipboard));
chrome.runtime.onStartup.addListener(connect);
// With no host to keep it alive the worker is ended, and its timers with it.
chrome.alarms.onAlarm.addListener(connect);
void chrome.alarms.create("connect", { periodInMinutes: 0.5 });
connect();
