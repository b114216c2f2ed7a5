import { type Download, discard } from "../../drivers/exporter.ts";
import type { Access } from "./access.ts";

/** A download from a host that its creator may not use fails, and leaves no file. */
export function admitDownload(access: Access | undefined, download: Download): Download {
  if (!access?.excludes(download.url)) return download;
  access.withhold("a download", download.url);
  void discard(download);
  return { url: "about:blank", suggestedName: "file", finished: Promise.resolve(undefined) };
}
