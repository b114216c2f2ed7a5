// Knows a card number or a one-time code where the field's markup does not say that it is one.
import type { Item } from "../../contract/page/api.ts";
import type { Turn } from "../turn.ts";

const CODE_LABEL =
  /\b(one.time|t?otp|2fa|mfa|cv[cv]2?|pin|passcode|(verification|security|authenticat\w+|recovery|backup) code)\b/i;

export function concealIfSecret({ tab }: Turn, text: string, field: Item | undefined, isMarked: boolean): void {
  const digits = text.replace(/[ -]/g, "");
  const isCard = isCardNumber(digits);
  if (isMarked || isCard || CODE_LABEL.test(field?.name ?? "")) tab.services.secrets.addValue(text);
  if (!isCard) return;
  // Pages regroup the digits: in fours, or as American Express does.
  const groups = digits.length === 15 ? /^\d{4}|\d{6}|\d+/g : /\d{1,4}/g;
  for (const between of ["", " ", "-"]) tab.services.secrets.addValue(digits.match(groups)?.join(between) ?? "");
}

/** By its length, its first digit and the Luhn check. */
function isCardNumber(digits: string): boolean {
  if (!/^[2-6]\d{13,18}$/.test(digits)) return false;
  const weighted = [...digits].reverse().map((digit, index) => Number(digit) * (index % 2 === 0 ? 1 : 2));
  return weighted.reduce((sum, value) => sum + (value > 9 ? value - 9 : value), 0) % 10 === 0;
}
