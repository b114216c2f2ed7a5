import { readFileSync } from "node:fs";
import { tillerError } from "../base/errors.ts";
import { builtFile } from "../contract/catalogue/build.ts";
import type { Refusal } from "../contract/page/api.ts";
import type { Remote } from "./driver.ts";

const sources = new Map<string, string>();

/** An expression whose value is the function `(method, ...args) => result`, or a module's default export. */
export function pageScript(module?: string): string {
  const file = module ? `page-${module}.js` : "page.js";
  return sources.getOrInsertComputed(file, () => readFileSync(builtFile(file), "utf8"));
}

/** Turns `proxy.method(...args)` into one call. */
export function remote<Api>(call: (method: string, args: unknown[]) => Promise<unknown>): Remote<Api> {
  const get = (_: object, method: string): unknown =>
    method === "then" ? undefined : (...args: unknown[]) => call(method, args);
  return new Proxy({}, { get }) as Remote<Api>;
}

export function unlessRefused<Result>(result: Result | Refusal): Result {
  if (typeof result !== "object" || result === null || !("refused" in result)) return result;
  const remedies = {
    usage: {
      goal: 'Give a ref such as @e5, a line such as button "Save", text=…, label=…, testid=…, css=… or xpath=…',
    },
    stale: { goal: "See what is there now", command: "snapshot" },
    "too-large": { goal: "Read the part that you need", command: "get", input: { what: "text", target: "css=…" } },
  };
  throw tillerError(result.refused, result.message, remedies[result.refused]);
}
