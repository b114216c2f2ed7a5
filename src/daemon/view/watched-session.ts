// What live views know of one session.
import { clip } from "../../base/text.ts";
import type { SessionSummary } from "../../contract/socket/messages.ts";
import type { SessionState, TabState } from "../../contract/socket/watching.ts";
import { hasFailed, outcomeOf, relativeUrl } from "../../tab/happenings.ts";
import type { Tab } from "../../tab/tab.ts";
import { isRecording } from "../../video/recordings.ts";
import type { Session } from "../sessions/session.ts";
import { CommandFeed } from "./command-feed.ts";
import { Takeover } from "./takeover.ts";

const SHOWN_ERRORS = 20;
const MAX_TEXT = 500;

export const summaryOf = (session: Session): SessionSummary => ({
  ...session.summary(),
  video: isRecording(session.tabs) || undefined,
});

export class WatchedSession {
  readonly name: string;
  readonly commands = new CommandFeed();
  /** The session itself, while it is open. */
  open: Session | undefined;
  takeover: Takeover | undefined;

  readonly #titles = new WeakMap<Tab, { title: string; isAsking: boolean }>();

  constructor(name: string) {
    this.name = name;
  }

  takeOver(person: object): void {
    if (!this.open || this.takeover) return;
    this.takeover = new Takeover(person, this.open, () => {
      this.takeover = undefined;
    });
  }

  state(open: Session, person: object): SessionState {
    const { takeover } = this;
    return {
      ...summaryOf(open),
      tabs: open.tabs.all.map((tab) => this.#tabState(tab, open)),
      commands: this.commands.list((text) => open.secrets.mask(text)),
      control: takeover ? (takeover.person === person ? "you" : "another person") : "agent",
    };
  }

  #tabState(tab: Tab, { tabs, secrets }: Session): TabState {
    const safe = (text: string): string => clip(secrets.mask(text), MAX_TEXT);
    return {
      id: tab.id,
      title: safe(this.#titleOf(tab)),
      url: secrets.mask(tab.url),
      isCurrent: tab === tabs.current,
      hasPicture: tab.driver.screencast !== undefined,
      dialog: tab.dialog && {
        ...tab.dialog,
        message: safe(tab.dialog.message),
        defaultText: tab.dialog.defaultText && secrets.mask(tab.dialog.defaultText),
      },
      errors: errorsOf(tab).map(safe),
    };
  }

  /** As it was last heard, because a stuck tab must not hold up the others. */
  #titleOf(tab: Tab): string {
    const known = this.#titles.get(tab) ?? { title: "", isAsking: false };
    this.#titles.set(tab, known);
    if (!known.isAsking) {
      known.isAsking = true;
      const asking = tab.driver.title().catch(() => known.title);
      void asking.then((title) => Object.assign(known, { title, isAsking: false }));
    }
    return known.title;
  }
}

function errorsOf({ journal, url }: Tab): string[] {
  const logged = journal.console
    .since(journal.page)
    .entries.filter(({ value }) => value.level === "error")
    .map(({ id, value, times }) => ({ id, text: `${value.text.split("\n")[0]}${times > 1 ? ` ×${times}` : ""}` }));
  const failed = journal.network
    .since(journal.page)
    .entries.filter(({ value }) => hasFailed(value) && !value.url.endsWith("/favicon.ico"))
    .map(({ id, value }) => ({ id, text: `${value.method} ${relativeUrl(value.url, url)} ${outcomeOf(value)}` }));
  return [...logged, ...failed]
    .sort((a, b) => a.id - b.id)
    .slice(-SHOWN_ERRORS)
    .map(({ text }) => text);
}
