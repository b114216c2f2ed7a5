// Compares what a field kept with what it was given.

type Likeness = "reformatted" | "truncated" | "rejected" | "different";

const essence = (value: string): string => value.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
/** A phone field may put a country code in front. */
const MIN_PHONE_DIGITS = 7;

export function likeness(given: string, kept: string): Likeness {
  // An empty mask still shows its signs, and an empty amount may show as zero.
  if (given === "" && /^0*$/.test(essence(kept))) return "reformatted";
  if (/^-?\d+(\.\d+)?$/.test(given) ? isSameNumber(given, kept) : hasSameWords(given, kept)) return "reformatted";
  if (kept === "") return "rejected";
  return given.startsWith(kept) ? "truncated" : "different";
}

/** Amounts may gain signs and separators, but 12.50 is not 1250, and 12 is not 0.12. */
function isSameNumber(given: string, kept: string): boolean {
  const figure = kept.replace(/[^\d.,-]/g, "");
  const readings = [figure.replaceAll(",", ""), figure.replaceAll(".", "").replace(",", ".")];
  const [, decimalMark] = /([.,])\d{1,2}$/.exec(figure) ?? [];
  const likely = decimalMark ? [readings[decimalMark === "." ? 0 : 1]] : readings;
  if (figure !== "" && given.length <= 15 && likely.some((reading) => Number(reading) === Number(given))) return true;
  const digits = kept.replace(/\D/g, "");
  const isAmount = /^\d+[.,]\d{1,2}$/.test(figure.replace(/[.,](?=\d{3})/g, ""));
  return (
    !isAmount &&
    (digits === given || (given.length >= MIN_PHONE_DIGITS && /^\s*\+/.test(kept) && digits.endsWith(given)))
  );
}

function hasSameWords(given: string, kept: string): boolean {
  if (given.trim() === kept.trim()) return true;
  const isCut = kept.length < given.length && given.startsWith(kept);
  return !isCut && essence(given) !== "" && essence(given) === essence(kept);
}
