// Takes superseded snapshots and screenshots out of a request. Any edit spoils the provider's cache from that message
// on, so they go in rare batches. What goes depends only on the messages before, so each request repeats the same edits.
import type { ContextEvent } from "@earendil-works/pi-coding-agent";
import { estimateTokens } from "../../base/text.ts";
import { type Details, textIn } from "./host.ts";

type Result = Extract<ContextEvent["messages"][number], { role: "toolResult" }>;

const BATCH_TOKENS = 20_000;
const PICTURE_TOKENS = 1200;
/** Two pictures are often a before and an after. */
const KEPT_PICTURES = 2;

/** Edits in place, since Pi takes new message objects for a new conversation. Returns whether it did. */
export function prune(messages: ContextEvent["messages"]): boolean {
  const current = new Map<string, Result[]>();
  let superseded: Result[] = [];
  let tokens = 0;
  let hasPruned = false;
  for (const message of messages) {
    if (message.role !== "toolResult" || !/^(browser|tiller)_/.test(message.toolName)) continue;
    const { shows, isPart } = (message.details ?? {}) as Details;
    if (!shows) continue;
    const alike = current.getOrInsert(shows, []);
    alike.push(message);
    if (isPart) continue;
    for (const older of alike.splice(0, alike.length - (shows === "picture" ? KEPT_PICTURES : 1))) {
      superseded.push(older);
      for (const part of older.content) tokens += part.type === "text" ? estimateTokens(part.text) : PICTURE_TOKENS;
    }
    if (tokens < BATCH_TOKENS) continue;
    for (const older of superseded) older.content = [{ type: "text", text: remainsOf(older) }];
    [superseded, tokens, hasPruned] = [[], 0, true];
  }
  return hasPruned;
}

function remainsOf({ content, details }: Result): string {
  const { shows, rest = "" } = details as Details;
  return shows === "picture" ? `${textIn(content)}\n(older picture removed)` : `${rest}\n(older snapshot removed)`;
}
