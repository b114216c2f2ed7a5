import axe from "axe-core";
import type { AuditApi, Finding } from "../../contract/page/modules/audit.ts";
import type { Core } from "../core.ts";
import { culpritOf } from "./debug/culprit.ts";

const PAGE_RULES = ["bypass", "document-title", "html-has-lang", "landmark-one-main", "page-has-heading-one", "region"];
const LONG_TITLE = 70;

/** What axe-core leaves out, because it is not about accessibility. */
function metadataFindings(core: Core): Finding[] {
  const meta = (name: string): string =>
    document.querySelector<HTMLMetaElement>(`meta[name="${name}" i]`)?.content.trim() ?? "";
  const topHeadings = core.selectAll("h1").filter(core.isDrawn);
  const checks: [failed: boolean, rule: string, impact: Finding["impact"], advice: string, elements?: Element[]][] = [
    [!meta("viewport"), "viewport-missing", "moderate", "Add a viewport meta tag, or phones shrink the page"],
    [
      document.compatMode === "BackCompat",
      "doctype",
      "moderate",
      "Start with <!doctype html>, or the page is laid out in quirks mode",
    ],
    [!meta("description"), "meta-description", "minor", "Add a meta description"],
    [/noindex/i.test(meta("robots")), "noindex", "minor", "The robots meta tag keeps search engines out"],
    [
      document.title.length > LONG_TITLE,
      "title-length",
      "minor",
      `Search results cut a title at about ${LONG_TITLE} characters`,
    ],
    [topHeadings.length > 1, "one-h1", "minor", "A page should have one h1", topHeadings],
  ];
  return checks
    .filter(([failed]) => failed)
    .map(([, rule, impact, advice, elements = []]) => ({
      rule,
      impact,
      advice,
      total: elements.length,
      elements: elements.map((element) => culpritOf(core, element)),
    }));
}

function contrastOf({ any }: axe.NodeResult): string | undefined {
  const data = any.find(({ id }) => id === "color-contrast")?.data;
  return (
    data && `${data.fgColor} on ${data.bgColor} is ${data.contrastRatio}:1, and needs ${data.expectedContrastRatio}`
  );
}

// Where scripts are off, as in a saved MHTML page, no timer fires, and axe waits on one between its checks.
if (matchMedia("(scripting: none)").matches)
  Object.assign(globalThis, { setTimeout: (run: () => void, delay = 0) => void (delay === 0 && queueMicrotask(run)) });

export default (core: Core): AuditApi => ({
  async run({ isFrame, within, perRule }) {
    const isWholePage = !isFrame && within === undefined;
    const { violations } = await axe.run(within === undefined ? document : core.elementOf(within), {
      elementRef: true,
      // Selectors are most of axe's time on a large page, frames are audited by themselves, and nothing is fetched.
      selectors: false,
      iframes: false,
      preload: false,
      resultTypes: ["violations"],
      rules: isWholePage ? {} : Object.fromEntries(PAGE_RULES.map((rule) => [rule, { enabled: false }])),
    });
    const findings = violations.map(({ id, impact, help, nodes }): Finding => {
      const inPage = nodes.filter(({ element }) => element && element !== document.documentElement);
      const elements = inPage
        .slice(0, perRule)
        .map((node) => ({ ...culpritOf(core, node.element as Element), detail: contrastOf(node) }));
      return { rule: id, impact: impact ?? "minor", advice: help, total: inPage.length, elements };
    });
    return [...findings, ...(isWholePage ? metadataFindings(core) : [])];
  },
});
