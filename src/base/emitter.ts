/** Call it, or declare it with `using`, to stop listening. */
export type Subscription = (() => void) & Disposable;

/** A typed event source whose subscriptions undo themselves. */
export class Emitter<Events extends object> {
  readonly #listeners = new Map<keyof Events, Set<(payload: never) => void>>();

  on<Name extends keyof Events>(name: Name, listener: (payload: Events[Name]) => void): Subscription {
    const listeners = this.#listeners.get(name) ?? new Set();
    this.#listeners.set(name, listeners.add(listener));
    const stop = (): void => void listeners.delete(listener);
    return Object.assign(stop, { [Symbol.dispose]: stop });
  }

  /** Resolves with the next such event. */
  next<Name extends keyof Events>(name: Name, fits = (_: Events[Name]): boolean => true): Promise<Events[Name]> {
    const { promise, resolve } = Promise.withResolvers<Events[Name]>();
    return promise.finally(this.on(name, (payload) => fits(payload) && resolve(payload)));
  }

  emit<Name extends keyof Events>(name: Name, payload: Events[Name]): void {
    const listeners = this.#listeners.get(name);
    if (listeners) for (const listener of [...listeners]) listener(payload as never);
  }
}
