import { setTimeout as sleep } from "node:timers/promises";
import { Suspense } from "react";

async function Late({ by, children }) {
  await sleep(by);
  return children;
}

/** Content that the server streams after the rest. */
export function Slow({ fallback, ...late }) {
  return (
    <Suspense fallback={<p>{fallback}</p>}>
      <Late {...late} />
    </Suspense>
  );
}
