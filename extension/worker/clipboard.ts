// A service worker has no clipboard, so a hidden page does the work.
import { requireSwitch } from "../../src/drivers/extension/relayed-methods.ts";
import { profile } from "./profile.ts";
import { requireRunning } from "./relay.ts";

let last: Promise<unknown> = Promise.resolve();

/** Writes the text if there is one, and gives what the clipboard then holds. */
export function useClipboard(text?: string): Promise<string> {
  requireRunning();
  requireSwitch("clipboard", profile.switches);
  const using = last.then(async () => {
    const justification = "An agent that the person has allowed uses the clipboard.";
    await chrome.offscreen.createDocument({ url: "clipboard.html", reasons: ["CLIPBOARD"], justification });
    return chrome.runtime.sendMessage<object, string>({ text }).finally(() => chrome.offscreen.closeDocument());
  });
  last = using.catch(() => {});
  return using;
}
