// Runs a caller's script in the page's own world, and brings back its value as JSON.
import type { Protocol } from "devtools-protocol";
import {
  asExpression,
  asJson,
  inFunction,
  isFunctionSource,
  lastExpression,
  MAX_DEPTH,
  reader,
  unlessTooLarge,
  withinLimit,
} from "../evaluation.ts";
import { type CdpSession, ignoreCdpError } from "./connection.ts";

const DEEPLY = { serialization: "deep", maxDepth: MAX_DEPTH } as const;

export async function evaluate(session: CdpSession, source: string): Promise<{ value: unknown } | { thrown: string }> {
  const objectGroup = crypto.randomUUID();
  // REPL mode allows a top-level await, and declaring a name again.
  const run = (expression: string): Promise<Protocol.Runtime.EvaluateResponse> =>
    session.send("Runtime.evaluate", {
      expression,
      objectGroup,
      replMode: true,
      awaitPromise: true,
      userGesture: true,
    });
  try {
    const script = asExpression(source);
    const split = lastExpression(script);
    let outcome = await run(split ? `${split.before}\n;${withinLimit(split.last)}` : script);
    if (outcome.exceptionDetails?.exception?.description?.includes("Illegal return statement"))
      outcome = await run(inFunction(source));
    const { objectId, type } = outcome.result;
    if (objectId && !outcome.exceptionDetails) {
      outcome = await session.send("Runtime.callFunctionOn", {
        objectId,
        functionDeclaration: reader(type === "function" && isFunctionSource(source)),
        arguments: [{ objectId }],
        awaitPromise: true,
        userGesture: true,
        serializationOptions: DEEPLY,
      });
    }
    const { result, exceptionDetails } = outcome;
    if (exceptionDetails) return { thrown: describeException(exceptionDetails) };
    if (result.subtype === "error") return { value: result.description?.split("\n    at ")[0] };
    const { deepSerializedValue, unserializableValue, value = null } = result;
    return unlessTooLarge(deepSerializedValue ? asJson(deepSerializedValue) : (unserializableValue ?? value));
  } finally {
    session.send("Runtime.releaseObjectGroup", { objectGroup }).catch(ignoreCdpError);
  }
}

export function describeException({ exception, text }: Protocol.Runtime.ExceptionDetails): string {
  return exception?.description ?? (exception?.value === undefined ? text : String(exception.value));
}
