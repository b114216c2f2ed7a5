// A tab's buffers as one ordered stream.
import { clip, quote } from "../../base/text.ts";
import type { Masker } from "../../policy/masking/masker.ts";
import { describeDialog, showUrl } from "../../tab/happenings.ts";
import type { Entry, Logs, Milestone } from "../../tab/journal.ts";
import type { Tab } from "../../tab/tab.ts";
import { maskMessage } from "./exchange.ts";
import { mapMessages, showMessage } from "./messages.ts";
import { isNotable, showRequest, showStreamed, summarize } from "./requests.ts";

export interface TabEvent {
  number: number;
  kind: "console" | "request" | "message" | Milestone["kind"];
  text: string;
}

export async function eventsOf(
  tab: Tab,
  logs: Logs,
  firstPage: number,
  since: number,
  withStatic: boolean,
  masker: Masker,
): Promise<TabEvent[]> {
  const { console, network, streams, milestones } = logs;
  const fresh = <Value>({ entries }: { entries: Entry<Value>[] }): Entry<Value>[] =>
    entries.filter(({ latest, page }) => latest > since && page >= firstPage).map((entry) => ({ ...entry }));
  const requestIds = new Map(network.entries.map(({ id, value }) => [value, id]));
  const events: TabEvent[] = [
    ...fresh(network)
      .filter(({ value }) => withStatic || isNotable(value))
      .map(
        (entry): TabEvent => ({
          number: entry.latest,
          kind: "request",
          text: showRequest(masker.data(summarize(entry))),
        }),
      ),
    ...fresh(streams).map(({ latest, value }): TabEvent => {
      const text = `on ${requestIds.get(value.request) ?? showUrl(masker.text(value.request.url))} ${showStreamed(maskMessage(value, masker), 200)}`;
      return { number: latest, kind: "message", text };
    }),
    ...fresh(milestones).map(({ latest, value }) => ({
      number: latest,
      kind: value.kind,
      text: describe(masker.data(value)),
    })),
  ];
  const logged = fresh(console);
  for (const [index, message] of (await mapMessages(tab, logged)).entries()) {
    const [text = ""] = showMessage(masker.data(message), tab.url).split("\n");
    events.push({ number: logged[index]?.latest ?? 0, kind: "console", text });
  }
  return events.sort((a, b) => a.number - b.number);
}

function describe(milestone: Milestone): string {
  if (milestone.kind === "navigation") return showUrl(milestone.url);
  if (milestone.kind === "dialog") return describeDialog(milestone.dialog);
  return milestone.kind === "download" ? quote(clip(milestone.name, 200)) : "of the page";
}
