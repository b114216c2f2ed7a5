import type { Download, Exporter } from "../exporter.ts";
import { ignoreCdpError } from "./connection.ts";
import type { PageParts } from "./parts.ts";

export interface CdpExporter extends Exporter {
  /** Passes on a download of this page, which the browser reports to its own session. */
  announce(download: Download, guid: string): void;
}

export function cdpExporter({ root, session, events, browserContextId }: PageParts): CdpExporter {
  let divert: ((download: Download) => void) | undefined;
  let lastDocument: { url: string; mimeType: string } | undefined;
  session.on("Network.responseReceived", ({ type, response }) => {
    if (type === "Document") lastDocument = { url: response.url, mimeType: response.mimeType };
  });
  return {
    async pdf() {
      const { data } = await session.send("Page.printToPDF", { printBackground: true, preferCSSPageSize: true });
      return Buffer.from(data, "base64");
    },
    mhtml: async () => (await session.send("Page.captureSnapshot", { format: "mhtml" })).data,
    divertDownloads(take) {
      divert = take;
      return () => {
        divert = undefined;
      };
    },
    announce(download, guid) {
      if (lastDocument?.url === download.url) download.type = lastDocument.mimeType;
      download.cancel = async () => {
        await root.send("Browser.cancelDownload", { guid, browserContextId }).catch(ignoreCdpError);
      };
      if (divert) divert(download);
      else events.emit("download", download);
    },
  };
}
