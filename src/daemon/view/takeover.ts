// A person's time at the mouse and keyboard of one session, during which its agent waits.
import { usageError } from "../../base/errors.ts";
import { within } from "../../base/time.ts";
import { toUrl } from "../../commands/address.ts";
import type { PersonInput } from "../../contract/socket/watching.ts";
import type { MouseInput } from "../../drivers/driver.ts";
import { trackPointer } from "../../tab/act/pointer.ts";
import { concealReply } from "../../tab/act/sensitive.ts";
import type { Tab } from "../../tab/tab.ts";
import type { Session } from "../sessions/session.ts";
import { learnFromFields } from "./typed-secrets.ts";

/** Input that opens a dialog is not acknowledged until the dialog is answered, which is more input. */
const INPUT_PATIENCE_MS = 1000;

export class Takeover {
  readonly person: object;
  readonly #session: Session;
  readonly #onEnd: () => void;
  /** Holding each tab's queue also stops the later turns of a command that was already running. */
  readonly #places = new DisposableStack();
  readonly #handBack = Promise.withResolvers<true>();
  /** For each key and button that is down, what lets it go. */
  readonly #held = new Map<string, [Tab, PersonInput]>();

  #lastInput: Promise<unknown> = Promise.resolve();
  #isEnding = false;

  constructor(person: object, session: Session, onEnd: () => void) {
    this.person = person;
    this.#session = session;
    this.#onEnd = onEnd;
    for (const { queue } of session.tabs.all) this.#places.use(queue.reserve());
    session.handBack = this.#handBack.promise;
  }

  /** In the order given. */
  send(tab: Tab, input: PersonInput): Promise<unknown> {
    if (this.#isEnding) return Promise.resolve();
    const sending = this.#lastInput.then(async () => {
      if (mayEditOrSubmit(input)) await learnFromFields(tab);
      const delivery = this.#deliver(tab, input);
      // The browser answers a move only at its next frame, and a hand makes them faster than that.
      if (input.kind === "move" || input.kind === "wheel") delivery.catch(() => {});
      else await within(INPUT_PATIENCE_MS, delivery);
    });
    this.#lastInput = sending.catch(() => {});
    return sending;
  }

  async end(): Promise<void> {
    if (this.#isEnding) return;
    this.#isEnding = true;
    await this.#lastInput;
    const releases = [...this.#held.values()].map(([tab, release]) => this.#deliver(tab, release));
    await within(INPUT_PATIENCE_MS, Promise.allSettled(releases));
    if (this.#session.tabs.current) await learnFromFields(this.#session.tabs.current);
    this.#session.tabs.current?.tell({ kind: "handed-back" }, []);
    this.#places.dispose();
    this.#onEnd();
    this.#session.handBack = undefined;
    this.#handBack.resolve(true);
  }

  async #deliver(tab: Tab, input: PersonInput): Promise<unknown> {
    const page = tab.driver;
    switch (input.kind) {
      case "key": {
        const { isDown, key, code, keyCode, text, modifiers } = input;
        this.#note(code, isDown && [tab, { ...input, isDown: false }]);
        return page.keys([{ type: isDown ? "down" : "up", key: { key, code, keyCode, text }, modifiers }]);
      }
      case "text":
        return page.insertText(input.text);
      case "dialog":
        concealReply(tab, tab.dialog, input.text);
        return page.answerDialog(input.accept, input.text);
      case "go":
        return page.navigate(webAddress(input.url));
      case "back":
        return page.traverse(-1);
      case "reload":
        return page.reload();
      default: {
        if ("button" in input) this.#note(input.button, input.kind === "down" && [tab, { ...input, kind: "up" }]);
        const inputs = [{ ...input, type: input.kind } as MouseInput];
        trackPointer(tab, inputs);
        return page.mouse(inputs);
      }
    }
  }

  #note(name: string, release: [Tab, PersonInput] | false): void {
    if (release) this.#held.set(name, release);
    else this.#held.delete(name);
  }
}

const mayEditOrSubmit = (input: PersonInput): boolean =>
  input.kind === "key" ? input.isDown : input.kind === "text" || input.kind === "down";

function webAddress(given: string): string {
  const url = toUrl(given, ".");
  if (/^https?:/.test(url)) return url;
  throw usageError("The live view opens only http and https addresses.");
}
