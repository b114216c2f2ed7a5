import type { Inspector } from "../inspector.ts";
import { type CdpSession, ignoreCdpError } from "./connection.ts";
import type { CdpDocument } from "./document.ts";
import { emulator } from "./inspector/emulation.ts";
import { heapSnapshot, startTrace, stopTrace } from "./inspector/profiling.ts";
import { loadResource } from "./inspector/sources.ts";
import { stylesOf } from "./inspector/styles.ts";
import { callTool, listTools } from "./inspector/webmcp.ts";
import { type PageParts, setPermission } from "./parts.ts";

export function cdpInspector(parts: PageParts): Inspector {
  const { session, targetId, scripts, frameSessions: sessions } = parts;
  let cacheDisabled = false;
  const applyCache = (one: CdpSession): Promise<unknown> =>
    one.send("Network.setCacheDisabled", { cacheDisabled }).catch(ignoreCdpError);
  parts.eachFrameSession((one) => {
    // A new frame's network events are switched on right after this callback, and the setting needs them.
    if (cacheDisabled) queueMicrotask(() => void applyCache(one));
  });

  return {
    scripts,
    load: (url) => loadResource(session, targetId, url),
    async bypassCache(bypass) {
      cacheDisabled = bypass;
      await Promise.all([...sessions].map(applyCache));
    },
    async allowLoopback(origin) {
      // Each version of the browser knows one of these names, or has no such check.
      await Promise.allSettled(
        ["loopback-network", "local-network-access"].map((name) => setPermission(parts, origin, name, "granted")),
      );
    },
    emulate: emulator(parts),
    styles: (document, element) => (document as CdpDocument).withNode(element, stylesOf),
    startTrace: () => startTrace(session),
    stopTrace: async () => ({ ...(await stopTrace(session)), frame: targetId }),
    heapSnapshot: (limit) => heapSnapshot(session, limit),
    tools: () => listTools([...sessions]),
    callTool: (name, input, signal) => callTool([...sessions], name, input, signal),
  };
}
