// What was typed into password, card and code fields. However ordinary, it is hidden where it is sent as one.

/** One or two characters equal too many other members, so they are hidden only under their field's name. */
const MIN_LENGTH = 3;

export class Typed {
  readonly #values = new Set<string>();
  /** The names that each value has had, as a field or as a parameter. */
  readonly #byName = new Map<string, Set<string>>();
  /** Those typed since the page last changed its address, which is what a form is about to send. */
  readonly #pending = new Set<string>();

  has(value: string): boolean {
    return this.#values.has(value);
  }

  isPending(value: string): boolean {
    return this.#pending.has(value);
  }

  get hasPending(): boolean {
    return this.#pending.size > 0;
  }

  hasName(name: string): boolean {
    return this.#byName.has(name);
  }

  wasSentAs(name: string, value: string): boolean {
    return this.#byName.get(name)?.has(value) ?? false;
  }

  add(value: string): void {
    if (value.length < MIN_LENGTH) return;
    this.#values.add(value);
    this.#pending.add(value);
  }

  addName(name: string, value: string): void {
    this.#byName.getOrInsertComputed(name, () => new Set()).add(value);
  }

  delete(value: string): void {
    for (const values of [this.#values, this.#pending, ...this.#byName.values()]) values.delete(value);
  }

  noteNavigation(): void {
    this.#pending.clear();
  }
}
