import { after, before, beforeEach } from "node:test";
import { startPerson } from "../support.ts";

export let person: Awaited<ReturnType<typeof startPerson>>;
export let me: typeof person.browser.profile;

export const REFUSED = { code: "not-permitted" };
export const may = (agent: string, tier = "act", hosts = ["127.0.0.1"]) => ({ agent, tier, hosts });

before(async () => {
  person = await startPerson();
});
after(() => person.stop());
beforeEach(async () => {
  me = person.browser.profile;
  person.grant();
  await me.api(async () => {
    const tabs = await chrome.tabs.query({ url: "http://*/*" });
    // A tab that the last test closed may still be listed.
    await Promise.allSettled(tabs.map(({ id }) => chrome.tabs.remove(id)));
  });
});

/** Gives the function that lists every change of active tab or focused window since now. */
export async function watchFocus() {
  await me.api(() => {
    globalThis.noteFocus ??= (change) => globalThis.focusChanges.push(change);
    globalThis.focusChanges = [];
    chrome.tabs.onActivated.addListener(globalThis.noteFocus);
    chrome.windows.onFocusChanged.addListener(globalThis.noteFocus);
  });
  return () => me.api(() => globalThis.focusChanges);
}
