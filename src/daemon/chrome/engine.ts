// The engine for one profile of the person's own browser.
import { daemonOfChrome } from "../../base/chrome-profiles.ts";
import { type ErrorData, type TillerError, tillerError } from "../../base/errors.ts";
import { WITHHELD } from "../../contract/extension/api.ts";
import { type Answer, failure } from "../../contract/socket/messages.ts";
import type { ExtensionBrowser } from "../../drivers/extension/browser.ts";
import { requireSwitch } from "../../drivers/extension/relayed-methods.ts";
import { type Need, type Permissions, switchFor } from "../../policy/permissions.ts";
import { pdfIn } from "../../reading/downloads.ts";
import type { Settings } from "../../settings/settings.ts";
import type { Hooks } from "../pipeline/call.ts";
import type { Supervisor } from "../pipeline/call-access.ts";
import { Engine, type Message } from "../pipeline/engine.ts";
import type { Session } from "../sessions/session.ts";
import type { Popup } from "./popup.ts";

const ANSWER_LIMIT_MS = 60_000;
const NO_WEB_PAGE: ErrorData = {
  code: "no-page",
  message: "This session has no tab, and no http or https page is on screen.",
  inputSent: false,
  remedy: { goal: "Ask the person to show the page, or open it", command: "open", input: { url: "URL" } },
};

const takenByViewer = (): TillerError =>
  tillerError(
    "stale",
    "The tab went to a PDF, whose viewer detached Tiller from it. The tab is still open, under a new id.",
    { goal: "For its text", command: "read" },
  );

export class ChromeEngine extends Engine implements Supervisor {
  readonly #browser: ExtensionBrowser;
  readonly #popup: Popup;
  /** The sessions that have had their stranded tabs back. */
  readonly #settled = new Set<string>();
  /** By session: why one of its tabs was detached, until it has been told. */
  readonly #causes = new Map<string, TillerError>();

  constructor(home: string, settings: Settings, browser: ExtensionBrowser, popup: Popup) {
    super(home, daemonOfChrome(browser.profile.id), settings, {
      kind: "person's",
      mode: "existing",
      isResident: true,
      open: async () => ({ driver: browser, close: () => browser.close() }),
    });
    this.#browser = browser;
    this.#popup = popup;
    browser.news.on("lost", ({ holder: { session }, page, cause }) => {
      const tabs = this.sessions.find(({ name }) => name === session)?.tabs;
      const temporary = tabs?.temporary.get(page);
      const tab = temporary ?? tabs?.ownerOf(page);
      const isPdf = tab && cause.code !== "not-permitted" && pdfIn(tab);
      // Whoever opened it gets the file another way.
      if (isPdf && temporary) return void page.close();
      this.#settled.delete(session);
      this.#causes.set(session, isPdf ? takenByViewer() : cause);
    });
  }

  override async call(message: Message, hooks: Hooks): Promise<Answer> {
    const { caller } = message;
    this.#popup.catchUp(caller.agent);
    if (this.commandOf(message)?.uses === "nothing") return super.call(message, hooks);
    const earlier = this.#takeCause(caller.session);
    this.#browser.requireRunning();
    // Once the person has resumed, their stop is no news.
    if (earlier && earlier.code !== "not-permitted") throw earlier;
    if (!this.#settled.has(caller.session)) await this.#settle(message, hooks);
    const answer = await super.call(
      { ...message, caller: { ...caller, canApprove: true } },
      caller.canApprove ? hooks : this.#viaPopup(hooks),
    );
    const cause = this.#takeCause(caller.session);
    if (cause) return failure({ ...cause.toJSON(), inputSent: answer.ok || answer.error.inputSent });
    if (!answer.ok && answer.error.code === "no-page" && !this.#browser.showsWebPage) return failure(NO_WEB_PAGE);
    if (!answer.ok && answer.error.remedy) void this.#popup.offer(answer.error.remedy);
    return answer;
  }

  override async release(session: Session): Promise<void> {
    this.#causes.delete(session.name);
    await this.#browser.closeStranded(session.name).catch(() => {});
    await super.release(session);
  }

  async supervise(session: Session, need: Need, permissions: Permissions): Promise<void> {
    const { tabs } = session;
    session.sites.setPersonalBrowser(
      this.#browser.personalBrowserOf({ agent: permissions.situation.agent, session: session.name }),
    );
    for (const other of tabs.others) {
      if (permissions.allowsTab(other)) continue;
      // Not even its host, which a refusal would name.
      if (!other.isOnScreen) Object.assign(other, { url: WITHHELD, title: "" });
      if (other.tab && other.tab !== tabs.current) await tabs.giveUp(other.key);
    }
    if (!this.#settled.has(session.name)) await this.#recover(session);
    const needed = switchFor(need);
    if (needed && permissions.hasTier(need.tier)) requireSwitch(needed, this.#browser.profile.switches);
  }

  /** With a command of its own, or the caller's would first be given the tab on screen. */
  async #settle(message: Message, hooks: Hooks): Promise<void> {
    const { session } = message.caller;
    if ((await this.#browser.strandedTabs(session)).length > 0)
      await super.call({ ...message, command: "tabs", input: {} }, hooks);
    this.#settled.add(session);
  }

  async #recover(session: Session): Promise<void> {
    const tabs = await this.#browser.strandedTabs(session.name);
    for (const page of await Promise.allSettled(tabs.reverse().map((tab) => this.#browser.reattach(tab)))) {
      if (page.status === "rejected") continue;
      session.takeLoss();
      const cage = this.cage();
      if (cage) await page.value.intercept(cage.interceptor);
      session.adopt(page.value, undefined);
      page.value.catchUp();
    }
  }

  #takeCause(session: string): TillerError | undefined {
    const cause = this.#causes.get(session);
    this.#causes.delete(session);
    return cause;
  }

  #viaPopup(hooks: Hooks): Hooks {
    return {
      ...hooks,
      approve: (request) => {
        hooks.progress("waiting for the person to answer in Tiller's popup");
        return this.#popup.requests.ask(request, ANSWER_LIMIT_MS, hooks.signal);
      },
    };
  }
}
