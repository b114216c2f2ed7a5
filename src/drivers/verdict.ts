import type { Amendment, Interceptor, Verdict } from "./driver.ts";

type Request = Parameters<NonNullable<Interceptor["decide"]>>[0];

/** The headers with those changes, whose names are in lower case. The others stay as they are, repeats included. */
export function amended<Header extends { name: string }>(
  headers: Header[],
  changes: Record<string, string>,
  toList: (headers: Record<string, string>) => Header[],
): Header[] {
  const kept = headers.filter(({ name }) => !Object.hasOwn(changes, name.toLowerCase()));
  return [...kept, ...toList(changes).filter(({ name }) => changes[name] !== "")];
}

export function changesTo(headers: { name: string; value: string }[], amendment: Amendment): Record<string, string> {
  if (typeof amendment !== "function") return amendment;
  return amendment(Object.fromEntries(headers.map(({ name, value }) => [name.toLowerCase(), value])));
}

export const matching = (interceptors: Iterable<Interceptor>, url: string): Interceptor[] =>
  [...interceptors].filter(({ prefix }) => url.startsWith(prefix));

/** The last verdict counts, but a refusal beats every other, so that no rule can open what another has closed. */
export async function verdictOn(request: Request, interceptors: Iterable<Interceptor>): Promise<Verdict | undefined> {
  const verdicts = await Promise.all(matching(interceptors, request.url).map(({ decide }) => decide?.(request)));
  const firm = verdicts.filter((verdict) => verdict && !("isFallback" in verdict));
  return firm.find((verdict) => verdict?.action === "block") ?? firm.at(-1) ?? verdicts.findLast(Boolean);
}
