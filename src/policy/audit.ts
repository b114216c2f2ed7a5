// The record of each command, its caller and each decision, in two files of bounded size.
import { appendFileSync, readFileSync, renameSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { systemCode } from "../base/errors.ts";
import { tryLock } from "../base/locked-file.ts";
import { makePrivateFolder } from "../base/paths.ts";
import { clip } from "../base/text.ts";

const MAX_FILE_BYTES = 2 ** 20;
const MAX_TEXT = 300;
/** Anything else may be free text, and a password may be in it before anything knows it for one. */
const RECORDED_INPUT = new Set(
  "target from to url urls origin path files id name secret answer direction area method agent tier hosts".split(" "),
);

export interface AuditEntry {
  time: string;
  agent: string;
  session: string;
  command: string;
  input: Record<string, string | number | boolean>;
  /** Where the tab was when the command began. */
  page?: string;
  /** "ok", or the error's code. */
  outcome: string;
  decisions: string[];
}

const auditFile = (home: string): string => join(home, "logs", "audit.jsonl");
const older = (file: string): string => `${file}.1`;
const unwritten = new Map<string, string>();

/** The entry is written once the answer is on its way, so that it costs the caller no time. */
export function audit(
  home: string,
  { input, ...entry }: Omit<AuditEntry, "time" | "input"> & { input: unknown },
  mask: (text: string) => string,
): void {
  const safe = (text: string): string => clip(mask(text), MAX_TEXT);
  const recorded = Object.entries(input ?? {}).flatMap(([key, value]) => {
    if (typeof value === "boolean") return [[safe(key), value]];
    return RECORDED_INPUT.has(key) && value ? [[key, safe([value].flat().join(" "))]] : [];
  });
  const line = {
    version: 1,
    time: new Date().toISOString(),
    ...entry,
    agent: clip(entry.agent, MAX_TEXT),
    command: safe(entry.command),
    input: Object.fromEntries(recorded.slice(0, 20)),
    page: entry.page && safe(entry.page),
    decisions: entry.decisions.map(safe),
  };
  if (unwritten.size === 0) setImmediate(flushAudit);
  unwritten.set(home, `${unwritten.get(home) ?? ""}${JSON.stringify(line)}\n`);
}

/** A process that is about to end must call this, or lose its last entries. */
export function flushAudit(): void {
  for (const [home, lines] of unwritten) {
    const file = auditFile(home);
    try {
      const stats = statSync(file, { throwIfNoEntry: false });
      if (!stats) makePrivateFolder(dirname(file));
      else if (stats.size > MAX_FILE_BYTES) rotate(file);
      appendFileSync(file, lines, { mode: 0o600 });
    } catch (error) {
      // The command has run, and a full disk must not turn it into a failure.
      console.error(`Cannot write ${file}: ${systemCode(error) ?? error}`);
    }
  }
  unwritten.clear();
}

/** Every daemon writes this log. If two both moved it aside, the second would put a few lines over the older file. */
function rotate(file: string): void {
  using held = tryLock(file);
  if (held && (statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MAX_FILE_BYTES) renameSync(file, older(file));
}

/** Gives the entries, oldest first. */
export function readAudit(home: string): AuditEntry[] {
  const file = auditFile(home);
  return [older(file), file].flatMap((one) => {
    const lines = statSync(one, { throwIfNoEntry: false }) ? readFileSync(one, "utf8").split("\n") : [];
    return lines.flatMap((line) => {
      try {
        return [JSON.parse(line) as AuditEntry];
      } catch {
        // A crash can leave half a line.
        return [];
      }
    });
  });
}
