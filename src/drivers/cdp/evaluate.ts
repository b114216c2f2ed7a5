// Runs a caller's script in the page's own world, and brings back its value as JSON.
import type { Protocol } from "devtools-protocol";
import { asExpression, asJson, holdsProxy, isFunctionSource, MAX_DEPTH, THROUGH_PROXIES } from "../evaluation.ts";
import { type CdpSession, ignoreCdpError } from "./connection.ts";

const DEEPLY = { serialization: "deep", maxDepth: MAX_DEPTH } as const;

let lastGroup = 0;

export async function evaluate(session: CdpSession, source: string): Promise<{ value: unknown } | { thrown: string }> {
  const objectGroup = `eval-${++lastGroup}`;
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
    let outcome = await run(asExpression(source));
    if (outcome.exceptionDetails?.exception?.description?.includes("Illegal return statement")) {
      outcome = await run(`(async () => {${source}\n})()`);
    }
    const { objectId, type } = outcome.result;
    if (objectId && !outcome.exceptionDetails) {
      outcome = await session.send("Runtime.callFunctionOn", {
        objectId,
        functionDeclaration:
          type === "function" && isFunctionSource(source)
            ? "function () { return this(); }"
            : "function () { return this; }",
        awaitPromise: true,
        userGesture: true,
        serializationOptions: DEEPLY,
      });
    }
    const { objectId: held, deepSerializedValue: first } = outcome.result;
    if (held && first && !outcome.exceptionDetails && holdsProxy(first)) {
      outcome = await session.send("Runtime.callFunctionOn", {
        objectId: held,
        functionDeclaration: THROUGH_PROXIES,
        arguments: [{ objectId: held }],
        serializationOptions: DEEPLY,
      });
    }
    const { result, exceptionDetails } = outcome;
    if (exceptionDetails) return { thrown: describeException(exceptionDetails) };
    if (result.subtype === "error") return { value: result.description?.split("\n    at ")[0] };
    const { deepSerializedValue, unserializableValue, value = null } = result;
    return { value: deepSerializedValue ? asJson(deepSerializedValue) : (unserializableValue ?? value) };
  } finally {
    session.send("Runtime.releaseObjectGroup", { objectGroup }).catch(ignoreCdpError);
  }
}

export function describeException({ exception, text }: Protocol.Runtime.ExceptionDetails): string {
  return exception?.description ?? (exception?.value === undefined ? text : String(exception.value));
}
