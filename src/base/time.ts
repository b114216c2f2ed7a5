// Deadlines and durations use `performance.now()`, since the wall clock can jump.

/** The wall clock's time, in whole milliseconds, at a reading of `performance.now()`. */
export function wallTime(time: number): number {
  return Math.round(Date.now() - performance.now() + time);
}

/** The promise's value, or undefined if it takes longer. */
export function within<Value>(milliseconds: number, promise: Promise<Value>): Promise<Value | undefined> {
  const { promise: expiry, resolve } = Promise.withResolvers<undefined>();
  const timer = setTimeout(resolve, Math.max(milliseconds, 0), undefined);
  return Promise.race([promise, expiry]).finally(() => clearTimeout(timer));
}

/** The promise's value, unless the signal comes first: then its reason is thrown. */
export function unlessAborted<Value>(signal: AbortSignal, promise: Promise<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
