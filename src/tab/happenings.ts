// What a tab does besides changing its text, and the line that says so.
import { clip, count, quote } from "../base/text.ts";
import type { Spell } from "../contract/catalogue/spelling.ts";
import type { NetworkRequest } from "../drivers/capture.ts";
import type { Dialog } from "../drivers/driver.ts";
import { type DownloadLimit, MAX_BYTES, MAX_FILES } from "./download-allowance.ts";

export type Happening =
  | ({ kind: "dialog"; tab: string } & Dialog)
  | { kind: "new-tab"; tab: string; url: string }
  | { kind: "tab-closed"; tab: string; current?: string }
  | {
      kind: "download";
      name: string;
      state: "running" | "failed" | "done";
      path?: string;
      limit?: DownloadLimit;
      url?: string;
    }
  | { kind: "file-chooser" }
  /** From a person in the live view. `element` is a label with its ref. */
  | { kind: "note"; tab: string; text: string; element?: string }
  | { kind: "handed-back" }
  | { kind: "console-error"; text: string; times: number }
  | { kind: "failed-request"; method: string; url: string; outcome: string }
  /** The pictures, fonts and trackers of other sites that failed, counted by type of request. */
  | { kind: "other-sites"; failed: Record<string, number> }
  | { kind: "field-changed"; field: string; holds: string }
  | { kind: "more"; command: "console" | "network"; omitted: number };

const MAX_TEXT = 200;

export function describeHappening(happening: Happening, spell: Spell): string {
  switch (happening.kind) {
    case "dialog":
      return `! ${describeDialog(happening)} is open in ${happening.tab}: ${spell("dialog", { answer: "accept" })}${happening.type === "alert" ? "" : " (or dismiss)"}`;
    case "new-tab":
      return `new tab ${happening.tab} ${showUrl(happening.url)}: ${spell("tab", { id: happening.tab })}`;
    case "tab-closed":
      return `! ${happening.tab} closed${happening.current ? `; now on ${happening.current}` : ""}`;
    case "download":
      if (happening.path) return `downloaded ${quote(happening.path)}`;
      if (happening.limit) {
        const why =
          happening.limit === "size"
            ? `was cancelled, as a page may save only ${MAX_BYTES / 1e6} MB`
            : `and any after it were cancelled, as a page may save only ${MAX_FILES} files`;
        return `! download of ${quote(happening.name)} ${why} unasked: ${spell("download", { target: showUrl(happening.url ?? "URL", 2000) })}`;
      }
      return happening.state === "failed"
        ? `! download of ${quote(happening.name)} failed`
        : `downloading ${quote(happening.name)}`;
    case "file-chooser":
      return `! that opens a file chooser: ${spell("upload", { target: "TARGET", files: ["FILE"] })}`;
    case "note":
      return `! the person watching left a note on ${happening.element ? `${happening.element} in ` : ""}${happening.tab}: ${quote(happening.text)}`;
    case "handed-back":
      return "! a person took over this session, and has handed it back";
    case "console-error":
      return `! console ${quote(clip(happening.text.split("\n    at ")[0] ?? "", MAX_TEXT))}${happening.times > 1 ? ` ×${happening.times}` : ""}`;
    case "failed-request":
      return `! ${happening.method} ${showUrl(happening.url)} ${happening.outcome}`;
    case "other-sites": {
      const counts = Object.entries(happening.failed).map(([type, amount]) => count(amount, type));
      return `! failed at other sites: ${counts.join(", ")}`;
    }
    case "field-changed":
      return `! the page changed ${happening.field} to ${happening.holds} when it lost the focus`;
    case "more":
      return `! ${count(happening.omitted, happening.command === "console" ? "more error" : "more failed request")}: ${spell(happening.command)}`;
  }
}

export function describeDialog({ type, message, defaultText }: Dialog): string {
  if (type === "beforeunload") return "a dialog that asks whether to leave the page and lose its changes";
  return `${type} dialog ${quote(clip(message, 1000))}${defaultText ? ` (default ${quote(clip(defaultText, MAX_TEXT))})` : ""}`;
}

/** An address has no quotes around it, so it must stay one word. */
export function showUrl(url: string, limit = MAX_TEXT): string {
  return clip(url, limit).replace(/[\s"]/g, encodeURIComponent);
}

/** Leaves out the origin where it is the page's own. */
export function relativeUrl(url: string, pageUrl: string): string {
  const origin = /^https?:\/\/[^/]+/.exec(pageUrl)?.[0];
  return origin && url.startsWith(`${origin}/`) ? url.slice(origin.length) : url;
}

export function outcomeOf({ status, failure, cancelled, endedAt }: NetworkRequest): string {
  if (failure && (status ?? 0) < 400) return failure;
  return String(status ?? (cancelled ? "cancelled" : endedAt ? "done" : "pending"));
}

export function hasFailed({ status = 0, failure }: NetworkRequest): boolean {
  return status >= 400 || failure !== undefined;
}
