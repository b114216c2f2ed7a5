import type { Protocol } from "devtools-protocol";
import type { Declaration, StyleRule, Styles } from "../../inspector.ts";
import { type CdpSession, ignoreCdpError } from "../connection.ts";

type Sheet = Protocol.CSS.CSSStyleSheetHeader;
type Sheets = Map<string | undefined, Sheet>;

export async function stylesOf(objectId: string, session: CdpSession): Promise<Styles> {
  const sheets: Sheets = new Map();
  using _listening = session.on("CSS.styleSheetAdded", ({ header }) => sheets.set(header.styleSheetId, header));
  try {
    const [, , , { nodeId }] = await Promise.all([
      session.send("DOM.enable", {}),
      session.send("CSS.enable"),
      session.send("DOM.getDocument", { depth: 0 }),
      session.send("DOM.requestNode", { objectId }),
    ]);
    const [matched, { computedStyle }] = await Promise.all([
      session.send("CSS.getMatchedStylesForNode", { nodeId }),
      session.send("CSS.getComputedStyleForNode", { nodeId }),
      ...[...sheets.values()].map((sheet) => nameInjectedSheet(session, sheet)),
    ]);
    return {
      levels: [matched, ...(matched.inherited ?? [])].map((level) => rulesOf(level, sheets)),
      computed: Object.fromEntries(computedStyle.map(({ name, value }) => [name, value])),
    };
  } finally {
    await Promise.all([session.send("CSS.disable"), session.send("DOM.disable")]).catch(ignoreCdpError);
  }
}

/** Vite's development server puts each CSS file in a style element, and notes the file there. */
async function nameInjectedSheet(session: CdpSession, sheet: Sheet): Promise<void> {
  if (sheet.sourceURL || !sheet.ownerNode) return;
  const owner = await session.send("DOM.describeNode", { backendNodeId: sheet.ownerNode }).catch(ignoreCdpError);
  const attributes = owner?.node.attributes ?? [];
  const at = attributes.indexOf("data-vite-dev-id");
  if (at !== -1) sheet.sourceURL = attributes[at + 1] ?? "";
}

function rulesOf(level: Protocol.CSS.GetMatchedStylesForNodeResponse, sheets: Sheets): StyleRule[] {
  const ofElement = (selector: string, origin: StyleRule["origin"], style?: Protocol.CSS.CSSStyle): StyleRule[] =>
    style ? [{ selector, origin, conditions: [], declarations: declarationsOf(style) }] : [];
  const matched = (level.matchedCSSRules ?? []).map(({ rule, matchingSelectors }): StyleRule => {
    const sheet = sheets.get(rule.styleSheetId);
    const own = matchingSelectors.map((index) => rule.selectorList.selectors[index]?.text).join(", ");
    return {
      selector: [...(rule.nestingSelectors ?? []).toReversed(), own].join(" { "),
      origin: rule.origin === "user-agent" ? "browser" : "author",
      conditions: [
        ...(rule.media ?? []).map(({ text }) => `@media ${text}`),
        ...(rule.containerQueries ?? []).map(({ text }) => `@container ${text}`),
      ],
      layer: rule.layers?.length ? rule.layers.map(({ text }) => text).join(".") : undefined,
      sourceMapUrl: sheet?.sourceMapURL || undefined,
      declarations: declarationsOf(rule.style, sheet),
    };
  });
  return [
    ...matched.filter(({ origin }) => origin === "browser"),
    ...ofElement("HTML attributes", "author", level.attributesStyle),
    ...matched.filter(({ origin }) => origin !== "browser"),
    ...ofElement("style attribute", "inline", level.inlineStyle),
  ];
}

function declarationsOf({ cssProperties }: Protocol.CSS.CSSStyle, sheet?: Sheet): Declaration[] {
  // What was written comes with its range, and is followed by the longhands that the browser made of it.
  const written = cssProperties.filter(({ range }) => range);
  return (written.length > 0 ? written : cssProperties)
    .filter(({ disabled, value }) => !disabled && value)
    .map(({ name, value, important = false, parsedOk = true, longhandProperties, range }) => ({
      name,
      value: value.replace(/\s*!important\s*$/i, ""),
      important,
      valid: parsedOk,
      longhands: longhandProperties?.length ? longhandProperties.map((longhand) => longhand.name) : [name],
      place:
        range && sheet
          ? {
              url: sheet.sourceURL,
              line: sheet.startLine + range.startLine + 1,
              column: (range.startLine === 0 ? sheet.startColumn : 0) + range.startColumn + 1,
            }
          : undefined,
    }));
}
