import { NEW_TABS, TYPED } from "../../contract/page/modules/persons-tab.ts";
import { ignoreCdpError } from "../cdp/connection.ts";
import { CdpPage } from "../cdp/page.ts";
import type { BrowserOptions, DocumentDriver, Modifier, MouseInput } from "../driver.ts";
import type { LinkedTab, TabLink } from "./tab-link.ts";

const IN_BACKGROUND: Modifier = process.platform === "darwin" ? "Meta" : "Control";

interface Attached {
  tab: LinkedTab;
  link: TabLink;
  target: string;
  url: string;
  options: BrowserOptions;
  opener?: ExtensionPage;
}

export class ExtensionPage extends CdpPage {
  override readonly takesFolders = false;
  readonly tab: LinkedTab;
  readonly link: TabLink;
  /** The wrapper of each of the page's documents that hides what the person has typed there. */
  readonly #discreet = new WeakMap<DocumentDriver, Promise<DocumentDriver>>();
  #url: string;

  constructor({ tab, link, target, url, options, opener }: Attached) {
    super({ root: link.root, session: link.session, targetId: target, options, opener, isShared: !tab.isOwn });
    this.tab = tab;
    this.link = link;
    this.#url = url;
    const { stopTrace } = this.inspector;
    // An extension's trace holds this page's processes alone, and does not say which frames they have.
    this.inspector.stopTrace = async () => ({ ...(await stopTrace()), frame: undefined });
    this.events.on("navigated", (to) => {
      this.#url = to.url;
    });
  }

  /** The page was there before we listened, so its listeners have missed its address. */
  catchUp(): void {
    const { session } = this.link;
    const arrive = (url: string): void =>
      this.events.emit("navigated", { url, sameDocument: true, unreachable: false });
    if (this.#url) arrive(this.#url);
    session.send("Page.getFrameTree").then(({ frameTree }) => {
      const { url, urlFragment = "" } = frameTree.frame;
      if (/^https?:/.test(url) && url + urlFragment !== this.#url) arrive(url + urlFragment);
    }, ignoreCdpError);
  }

  override async mainDocument(): Promise<DocumentDriver> {
    const document = await super.mainDocument();
    return this.tab.isOwn ? document : this.#withoutTypedText(document);
  }

  /** A link that opens a tab would bring it to the front, unless it is clicked as a person does to prevent that. */
  override async mouse(inputs: MouseInput[]): Promise<void> {
    const release = inputs.at(-1);
    if (release?.type !== "up" || release.button !== "left" || release.modifiers?.length) return super.mouse(inputs);
    // The page is asked while the button goes down, so that it adds no wait.
    const asking = super.mainDocument().then((document) => document.module(NEW_TABS).opensTab(release.point));
    const pressing = super.mouse(inputs.slice(0, -1));
    const releasing = asking
      .catch(() => false)
      .then((opensTab) => super.mouse([opensTab ? { ...release, modifiers: [IN_BACKGROUND] } : release]));
    await Promise.all([pressing, releasing]);
  }

  #withoutTypedText(document: DocumentDriver): Promise<DocumentDriver> {
    return this.#discreet.getOrInsertComputed(document, () => {
      const concealing = conceal(document, (content) => this.#withoutTypedText(content));
      concealing.catch(() => this.#discreet.delete(document));
      return concealing;
    });
  }
}

async function conceal(
  document: DocumentDriver,
  wrap: (content: DocumentDriver) => Promise<DocumentDriver>,
): Promise<DocumentDriver> {
  const typed = document.module(TYPED);
  await typed.conceal();
  const overrides: Pick<DocumentDriver, "call" | "contentOf"> = {
    // Only a command that writes to a field reads it back with `fieldValue`.
    call: (method, ...args) =>
      method === "fieldValue"
        ? typed.disclose(args[0] as number).then(() => document.call(method, ...args))
        : document.call(method, ...args),
    async contentOf(frame) {
      const content = await document.contentOf(frame);
      return content && wrap(content);
    },
  };
  return new Proxy(document, {
    get(_, key) {
      const value = Reflect.get(overrides, key) ?? Reflect.get(document, key);
      return typeof value === "function" ? value.bind(document) : value;
    },
  });
}
