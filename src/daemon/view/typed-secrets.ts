// Keeps what a person types into a password field from the agent, even if the page has emptied the field by then.
import { within } from "../../base/time.ts";
import type { Item } from "../../contract/page/api.ts";
import { ACCESS } from "../../contract/page/modules/access.ts";
import type { PersonInput } from "../../contract/socket/watching.ts";
import type { DocumentDriver } from "../../drivers/driver.ts";
import { concealIfSecret } from "../../tab/act/sensitive.ts";
import type { Tab } from "../../tab/tab.ts";
import type { Turn } from "../../tab/turn.ts";

const READ_PATIENCE_MS = 2000;
/** These go on with the same value. Half a password is not made a secret, as that would mask ordinary words. */
const EDITING_KEY = /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|Dead|Backspace|Delete|Home|End|Arrow\w+)$/;

interface Field {
  tab: Tab;
  document: DocumentDriver;
  item: Item;
  isMarked: boolean;
  value: string;
}

export class TypedSecrets {
  #field: Field | undefined;
  #stopListening = (): void => {};

  async before(tab: Tab, input: PersonInput): Promise<void> {
    if (input.kind === "move" || input.kind === "wheel" || input.kind === "up") return;
    if (input.kind === "key" && (!input.isDown || EDITING_KEY.test(input.key))) return;
    const typed = input.kind === "text" || (input.kind === "key" && input.key !== "Enter") ? input.text : undefined;
    if (typed === undefined) return this.finish();

    const field = await patiently(tab, focusedField(tab));
    const earlier = this.#field;
    if (field?.document !== earlier?.document || field?.item.id !== earlier?.item.id) await this.finish();
    if (!field) return;
    // A page may send a code off as its last character arrives, and leave nothing to read back.
    this.#field = { ...field, value: field.value + typed };
    this.#stopListening();
    this.#stopListening = tab.driver.events.on("loading", () => conceal(this.#field));
  }

  async finish(): Promise<void> {
    const field = this.#field;
    this.#field = undefined;
    this.#stopListening();
    if (!field) return;
    conceal(field);
    const value = await patiently(field.tab, field.document.call("fieldValue", field.item.id));
    if (value) conceal({ ...field, value });
  }
}

function conceal(field: Field | undefined): void {
  if (field) concealIfSecret({ tab: field.tab } as Turn, field.value, field.item, field.isMarked);
}

function patiently<Value>(tab: Tab, reading: Promise<Value>): Promise<Value | undefined> {
  return within(
    tab.dialog ? 0 : READ_PATIENCE_MS,
    reading.catch(() => undefined),
  );
}

async function focusedField(tab: Tab): Promise<Field | undefined> {
  let document: DocumentDriver | undefined = await tab.driver.mainDocument();
  while (document) {
    const focused = await document.call("focused");
    if (focused?.editable) {
      const value = (await document.call("fieldValue", focused.item.id)) ?? "";
      return { tab, document, item: focused.item, isMarked: focused.secret, value };
    }
    const frame: number | null = await document.module(ACCESS).focusedFrame();
    document = frame === null ? undefined : await document.contentOf(frame);
  }
  return undefined;
}
