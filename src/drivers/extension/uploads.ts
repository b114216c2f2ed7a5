// The browser refuses an extension's `DOM.setFileInputFiles` without access to file URLs, so the bytes go to the page.
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { basename } from "node:path";
import type { Protocol } from "devtools-protocol";
import type { FileFacts, FileInputApi } from "../../contract/page/modules/file-input.ts";
import { type CdpSession, ignoreCdpError } from "../cdp/connection.ts";
import { describeException } from "../cdp/evaluate.ts";
import { pageScript } from "../page-script.ts";

/** As base64, each chunk fits one native message. */
const CHUNK_BYTES = 720 * 1024;
const IN_FLIGHT = 4;

export async function attachFiles(
  session: CdpSession,
  { files: paths, objectId: given, backendNodeId }: Protocol.DOM.SetFileInputFilesRequest,
): Promise<void> {
  const objectGroup = crypto.randomUUID();
  const { default: mime } = await import("mime");
  try {
    const objectId = given ?? (await session.send("DOM.resolveNode", { backendNodeId, objectGroup })).object.objectId;
    const call = async (
      method: keyof FileInputApi,
      args: Protocol.Runtime.CallArgument[],
    ): Promise<string | undefined> => {
      const { result, exceptionDetails } = await session.send("Runtime.callFunctionOn", {
        objectId,
        objectGroup,
        functionDeclaration: `function (...args) { return (${pageScript("file-input")}).${method}.apply(this, args); }`,
        arguments: args,
      });
      if (exceptionDetails) throw new Error(`The page did not take the file: ${describeException(exceptionDetails)}`);
      return result.objectId;
    };
    const files: FileFacts[] = [];
    const chunks: Promise<string | undefined>[] = [];
    for (const path of paths) {
      const from = chunks.length;
      for await (const chunk of createReadStream(path, { highWaterMark: CHUNK_BYTES })) {
        await chunks.at(-IN_FLIGHT);
        const sending = call("chunk", [{ value: (chunk as Buffer).toString("base64") }]);
        // Its failure is met when it is awaited.
        sending.catch(() => {});
        chunks.push(sending);
      }
      const lastModified = Math.round((await stat(path)).mtimeMs);
      files.push({ name: basename(path), type: mime.getType(path) ?? "", lastModified, from, to: chunks.length });
    }
    await call("assign", [{ value: files }, ...(await Promise.all(chunks)).map((objectId) => ({ objectId }))]);
  } finally {
    session.send("Runtime.releaseObjectGroup", { objectGroup }).catch(ignoreCdpError);
  }
}
