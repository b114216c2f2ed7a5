// Runs a caller's script in the page's own world, and brings back its value as JSON.
import type * as Bidi from "webdriver-bidi-protocol";
import {
  asExpression,
  asJson,
  compiles,
  inFunction,
  isFunctionSource,
  lastExpression,
  MAX_DEPTH,
  reader,
  unlessTooLarge,
  withinLimit,
} from "../evaluation.ts";
import { type BidiConnection, ignoreBidiError } from "./connection.ts";

export const ROOT = "root" as Bidi.Script.ResultOwnership;
const MAX_THROWN = 10_000;
/** The protocol sends all of a thrown value, and once more as text. */
const THROW_AS_TEXT = `(error) => { let text = "[object]"; try { text = "" + error } catch {} throw text.slice(0, ${MAX_THROWN}) }`;

export async function evaluate(
  connection: BidiConnection,
  context: string,
  source: string,
): Promise<{ value: unknown } | { thrown: string }> {
  const common = { target: { context }, userActivation: true };
  let outcome = await connection.send("script.evaluate", {
    ...common,
    expression: runnable(asExpression(source)),
    awaitPromise: false,
    resultOwnership: ROOT,
    serializationOptions: { maxObjectDepth: 0 },
  });
  const held = outcome.type === "success" ? outcome.result : outcome.exceptionDetails.exception;
  const handle = "handle" in held ? held.handle : undefined;
  if (handle && outcome.type === "success") {
    const read = reader(held.type === "function" && isFunctionSource(source));
    const errorAsText = '(value) => value instanceof Error ? "" + value : value';
    outcome = await connection.send("script.callFunction", {
      ...common,
      functionDeclaration: `(held) => (${read})(held).then(${errorAsText}, ${THROW_AS_TEXT})`,
      arguments: [{ handle }],
      awaitPromise: true,
      serializationOptions: { maxObjectDepth: MAX_DEPTH },
    });
  }
  if (handle) connection.send("script.disown", { target: { context }, handles: [handle] }).catch(ignoreBidiError);
  return outcome.type === "success"
    ? unlessTooLarge(asJson(outcome.result))
    : { thrown: outcome.exceptionDetails.text };
}

/** The protocol has no console mode, which allows `await` and `return`, and declaring a name again. */
export function runnable(source: string): string {
  if (!compiles(inFunction(source))) return compiles(`(${source}\n)`) ? `(${source}\n)` : source;
  const split = lastExpression(source);
  if (/\bawait\b/.test(source) || !compiles(source))
    return inFunction(split ? `${split.before}\nreturn (${split.last}\n);` : source);
  return `try {${split ? `${split.before}\n;${withinLimit(split.last)}` : source}\n} catch (error) { (${THROW_AS_TEXT})(error) }`;
}
