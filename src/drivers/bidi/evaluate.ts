// Runs a caller's script in the page's own world, and brings back its value as JSON.
import { Script } from "node:vm";
import type * as Bidi from "webdriver-bidi-protocol";
import { asExpression, asJson, holdsProxy, isFunctionSource, MAX_DEPTH, THROUGH_PROXIES } from "../evaluation.ts";
import { type BidiConnection, ignoreBidiError } from "./connection.ts";

export const ROOT = "root" as Bidi.Script.ResultOwnership;
/** How many of a script's last lines and semicolons are tried as the start of its last statement. */
const MAX_CUTS = 50;

export async function evaluate(
  connection: BidiConnection,
  context: string,
  source: string,
): Promise<{ value: unknown } | { thrown: string }> {
  const common = {
    target: { context },
    awaitPromise: true,
    userActivation: true,
    serializationOptions: { maxObjectDepth: MAX_DEPTH },
  };
  const expression = runnable(asExpression(source));
  let outcome = await connection.send("script.evaluate", { ...common, expression, resultOwnership: ROOT });
  const held = outcome.type === "success" ? outcome.result : outcome.exceptionDetails.exception;
  const handle = "handle" in held ? held.handle : undefined;
  if (handle) {
    const isCalled = held.type === "function" && isFunctionSource(source);
    const reader = held.type === "error" ? '(error) => "" + error' : holdsProxy(held) && THROUGH_PROXIES;
    const functionDeclaration = isCalled ? "(run) => run()" : reader;
    if (outcome.type === "success" && functionDeclaration) {
      outcome = await connection.send("script.callFunction", {
        ...common,
        functionDeclaration,
        arguments: [{ handle }],
      });
    }
    connection.send("script.disown", { target: { context }, handles: [handle] }).catch(ignoreBidiError);
  }
  return outcome.type === "success" ? { value: asJson(outcome.result) } : { thrown: outcome.exceptionDetails.text };
}

/** The protocol has no console mode, which allows `await` and `return`, and declaring a name again. */
export function runnable(source: string): string {
  const inFunction = (body: string): string => `(async () => {${body}\n})()`;
  const awaits = /\bawait\b/.test(source) && compiles(inFunction(source));
  if (!awaits && compiles(source)) return `{${source}\n}`;
  if (!compiles(inFunction(source))) return compiles(`(${source}\n)`) ? `(${source}\n)` : source;
  const body = source.replace(/[\s;]+$/, "");
  const cuts = [0, ...[...body.matchAll(/[;\n}]/g)].map(({ index }) => index + 1).slice(-MAX_CUTS)];
  for (const cut of cuts) {
    const [before, last] = [body.slice(0, cut), body.slice(cut)];
    // With a declaration in between, what comes before cannot be the head of an `if` or a loop.
    const whole = inFunction(`${before}\nconst $last = (${last}\n); return $last;`);
    const continues = !/;\s*$/.test(before) && cut > 0 && /^\s*[([`+\-/]/.test(last);
    if (!continues && compiles(whole)) return whole;
  }
  return inFunction(source);
}

/** Only parses; nothing is run here. */
function compiles(source: string): boolean {
  try {
    new Script(source);
    return true;
  } catch {
    return false;
  }
}
