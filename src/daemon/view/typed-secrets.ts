// Keeps what a person types into a password field from the agent, even if the page has emptied the field by then.
import { within } from "../../base/time.ts";
import { ACCESS } from "../../contract/page/modules/access.ts";
import type { DocumentDriver } from "../../drivers/driver.ts";
import { concealIfSecret } from "../../tab/act/sensitive.ts";
import type { Tab } from "../../tab/tab.ts";

const READ_PATIENCE_MS = 2000;

/** Reads the fields of the documents that have the focus, and has them report what they hold next. */
export async function learnFromFields(tab: Tab): Promise<void> {
  // A page that has gone has no fields left to read.
  const reading = readFocused(tab).catch(() => {});
  await within(tab.dialog ? 0 : READ_PATIENCE_MS, reading);
}

async function readFocused(tab: Tab): Promise<void> {
  let document: DocumentDriver | undefined = await tab.driver.mainDocument();
  while (document) {
    tab.secretWatcher.follow(document);
    const [secrets, focused] = await Promise.all([document.call("secrets"), document.call("focused")]);
    tab.services.secrets.addFromPage(secrets);
    if (focused?.editable) {
      // A card's number is known by its digits, in any field.
      concealIfSecret({ tab }, (await document.call("fieldValue", focused.item.id)) ?? "", undefined, false);
      return;
    }
    const frame: number | null = await document.module(ACCESS).focusedFrame();
    document = frame === null ? undefined : await document.contentOf(frame);
  }
}
