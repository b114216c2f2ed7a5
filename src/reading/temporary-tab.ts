import { FullAccess } from "../tab/access/access.ts";
import type { Operation } from "../tab/operation.ts";
import type { TabSet } from "../tab/tab-set.ts";
import { Turn } from "../tab/turn.ts";

/** A page has this long to load, unless the caller gives a time-out. */
const LOAD_LIMIT_MS = 20_000;

/** Works in a tab that is never the current one, and is gone afterwards along with any that it opened. */
export async function inTemporaryTab<Result>(
  { tabs, operation: whole }: { tabs: TabSet; operation: Operation },
  work: (turn: Turn) => Promise<Result>,
  limit = LOAD_LIMIT_MS,
): Promise<Result> {
  const tab = await tabs.open();
  tabs.temporary.set(tab.driver, tab);
  // Nobody is there to answer a dialog. This listener comes before those of any wait, which would fail on one.
  tab.events.on("changed", () => {
    if (!tab.dialog) return;
    tab.dialog = undefined;
    tab.driver.answerDialog(false).catch(() => {});
  });
  using operation = whole.part(limit);
  try {
    return await work(new Turn(tab, operation));
  } finally {
    const opened = tab.takeNews(new FullAccess()).flatMap((news) => (news.kind === "new-tab" ? news.tab : []));
    await Promise.all([tab, ...tabs.all.filter(({ id }) => opened.includes(id))].map((one) => tabs.close(one)));
    tabs.temporary.delete(tab.driver);
  }
}
