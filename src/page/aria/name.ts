// Accessible names, by the steps of https://www.w3.org/TR/accname-1.2/.
import { forgetSubtrees, type Naming, textOfContent, textOfLabels } from "./content.ts";
import { ligatureWords, withoutGlyphs } from "./glyphs.ts";
import { attributeText, hintText, nativeText } from "./host-text.ts";
import { forgetLabels, nativeLabels, referencedLabels } from "./labels.ts";
import { forgetPseudoRules } from "./pseudo-rules.ts";
import { ROLES_NAMED_BY_CONTENT } from "./role-tables.ts";

/** Drops what was cached about the page. Call it before naming anything if the page may have changed. */
export function beginNaming(): void {
  forgetLabels();
  forgetPseudoRules();
  forgetSubtrees();
}

/** A hidden element gets the name that it would have if shown, so that an error can say which one is meant. */
export function nameOf(element: Element, role: string): string {
  const naming: Naming = { subject: element };
  return (
    tidy(textOfLabels(referencedLabels(element), naming, "labelledby")) ||
    tidy(attributeText(element, "aria-label")) ||
    tidy(textOfLabels(nativeLabels(element), naming, "label")) ||
    tidy(nativeText(element)) ||
    (ROLES_NAMED_BY_CONTENT.has(role) ? tidy(textOfContent(element, naming)) : "") ||
    tidy(hintText(element)) ||
    ligatureWords(naming.ligature ?? "")
  );
}

/** Collapses ASCII whitespace only: the standard keeps a no-break space between words. */
function tidy(text: string): string {
  if (!text) return "";
  return withoutGlyphs(text)
    .replace(/[ \t\n\f\r]+/g, " ")
    .trim();
}
