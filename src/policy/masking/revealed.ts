// Values that the caller asked for by name. Each travels as a stand-in, so that all around it is still masked.
import { mapStrings } from "../../base/strings.ts";

export class Revealed {
  readonly #values: string[] = [];
  /** Private-use characters, which no masking or quoting changes, in an order that no page can know. */
  #mark = "";

  add(value: string): string {
    this.#mark ||= String.fromCharCode(
      ...Array.from(crypto.getRandomValues(new Uint8Array(8)), (byte) => 0xe000 + byte),
    );
    return `${this.#mark}${this.#values.push(value) - 1}_${this.#mark}`;
  }

  /** In text a stand-in is always inside quotes. */
  inText(text: string): string {
    return this.#restore(text, (value) => JSON.stringify(value).slice(1, -1));
  }

  inData(data: unknown): unknown {
    return this.#mark ? mapStrings(data, (text) => this.#restore(text, String)) : data;
  }

  #restore(text: string, spell: (value: string) => string): string {
    if (!this.#mark) return text;
    const standIn = new RegExp(`${this.#mark}(\\d+)_${this.#mark}`, "g");
    return text.replace(standIn, (_, index: string) => spell(this.#values[Number(index)] ?? ""));
  }
}
