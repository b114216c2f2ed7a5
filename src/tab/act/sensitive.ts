// Knows a card number or a one-time code where the field's markup does not say that it is one.

import { isSecretLabel } from "../../contract/page/secret-label.ts";
import type { Dialog } from "../../drivers/driver.ts";
import type { Tab } from "../tab.ts";

/** Visa, Mastercard, American Express, Diners Club, JCB, Discover and UnionPay. An order's number seldom fits one. */
const CARD = /^((4\d|5[1-5]|2[2-7]|35|6[0245])\d{14}(\d{3})?|3[47]\d{13}|3[0689]\d{12}(\d\d)?)$/;

export function concealIfSecret(
  { tab }: { tab: Tab },
  text: string,
  field: { name: string } | undefined,
  isMarked: boolean,
): void {
  const { secrets } = tab.services;
  const digits = text.replace(/[ -]/g, "");
  const isCard = isCardNumber(digits);
  if (isMarked || isCard || isSecretLabel(field?.name ?? "")) secrets.addValue(text);
  if (!isCard) return;
  // Pages regroup the digits: in fours, or as American Express does.
  const groups = digits.length === 15 ? /^\d{4}|\d{6}|\d+/g : /\d{1,4}/g;
  for (const between of ["", " ", "-"]) secrets.addValue(digits.match(groups)?.join(between) ?? "");
}

export function asksForSecret(dialog: Dialog | undefined): boolean {
  return (
    dialog?.type === "prompt" &&
    (isSecretLabel(dialog.message) || /\b(pass(word|phrase|wort)|token|secret|api.key)\b/i.test(dialog.message))
  );
}

export function concealReply(tab: Tab, dialog: Dialog | undefined, reply = ""): void {
  concealIfSecret({ tab }, reply, undefined, asksForSecret(dialog));
}

export function originOfDialog(dialog: Dialog | undefined, pageUrl: string): string {
  return URL.parse(dialog?.frameUrl ?? pageUrl)?.origin ?? "";
}

/** By its issuer, its length and the Luhn check. */
function isCardNumber(digits: string): boolean {
  if (!CARD.test(digits)) return false;
  const weighted = [...digits].reverse().map((digit, index) => Number(digit) * (index % 2 === 0 ? 1 : 2));
  return weighted.reduce((sum, value) => sum + (value > 9 ? value - 9 : value), 0) % 10 === 0;
}
