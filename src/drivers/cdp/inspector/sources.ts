import type { Script, ScriptLister } from "../../capture.ts";
import { type CdpSession, ignoreCdpError } from "../connection.ts";

const MAX_RESOURCE_BYTES = 100_000_000;

/** Starting the debugger announces every script. Callers that ask together share one start. */
export function scriptLister(session: CdpSession): ScriptLister {
  let listing: Promise<Script[]> | undefined;
  return () => {
    listing ??= announceScripts(session).finally(() => {
      listing = undefined;
    });
    return listing;
  };
}

async function announceScripts(session: CdpSession): Promise<Script[]> {
  const scripts: Script[] = [];
  using _listening = session.on("Debugger.scriptParsed", ({ scriptId, url, sourceMapURL }) => {
    if (url) scripts.push({ id: scriptId, url, sourceMapUrl: sourceMapURL || undefined });
  });
  // The two are sent together, so that a `debugger` statement has no time to hold the page.
  await Promise.all([session.send("Debugger.enable", {}), session.send("Debugger.disable")]).catch(ignoreCdpError);
  return scripts;
}

export async function loadResource(session: CdpSession, frameId: string, url: string): Promise<string | undefined> {
  const options = { disableCache: true, includeCredentials: true };
  const loaded = await session.send("Network.loadNetworkResource", { frameId, url, options }).catch(ignoreCdpError);
  const handle = loaded?.resource.stream;
  return handle ? readStream(session, handle, MAX_RESOURCE_BYTES).catch(ignoreCdpError) : undefined;
}

/** Gives undefined if there are more than `limit` bytes. */
export async function readStream(session: CdpSession, handle: string, limit: number): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  try {
    for (let length = 0; length <= limit; ) {
      const { data, base64Encoded, eof } = await session.send("IO.read", { handle, size: 4_000_000 });
      const chunk = Buffer.from(data, base64Encoded ? "base64" : "utf8");
      chunks.push(chunk);
      length += chunk.length;
      if (eof) return new TextDecoder().decode(Buffer.concat(chunks));
    }
    return undefined;
  } finally {
    session.send("IO.close", { handle }).catch(ignoreCdpError);
  }
}
