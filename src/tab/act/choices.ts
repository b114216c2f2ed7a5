// Finds the option that a caller means among those on offer.
import { type TillerError, tillerError } from "../../base/errors.ts";
import { nearest } from "../../base/suggest.ts";
import { clip, quote } from "../../base/text.ts";
import type { Choice } from "../../contract/page/api.ts";
import type { Handle } from "../see/frame.ts";
import type { Turn } from "../turn.ts";

const LISTED_CHOICES = 20;
const MAX_LISTED_LABEL = 120;
/** Once options are showing, more may still be on their way behind a timer. */
export const MORE_OPTIONS_MS = 2000;

const loosely = (text: string): string => text.replace(/\s+/g, " ").trim().toLowerCase();

/** By label before value: in a list of numbers, one option's value is often another's label. */
export function matching(choices: Choice[], wanted: string): Choice[] {
  const tests = [
    ({ label }: Choice) => label === wanted,
    ({ label }: Choice) => loosely(label) === loosely(wanted),
    ({ value }: Choice) => value === wanted,
  ];
  const found = tests.map((test) => choices.filter(test)).find(({ length }) => length > 0);
  if (found || !wanted.endsWith("…")) return found ?? [];
  // A snapshot cuts long labels short.
  const begun = choices.filter(({ label }) => label.startsWith(wanted.slice(0, -1)));
  return begun.length === 1 ? begun : [];
}

export const usable = (choices: Choice[], wanted: string): Choice | undefined =>
  matching(choices, wanted).find(({ disabled }) => !disabled);

/** A part of a label is never taken for it, as "Sudan" is not "South Sudan", but it tells which labels to list. */
export function noSuchChoice(turn: Turn, handle: Handle, choices: Choice[], missing: string[]): TillerError {
  const [wanted = ""] = missing;
  const labels = choices.filter(({ disabled }) => !disabled).map(({ label }) => label);
  const holding = missing.map((part) =>
    labels.filter((label) => loosely(label).includes(loosely(part).replace(/…$/, ""))),
  );
  const near = labels.length > LISTED_CHOICES ? nearest(wanted, labels, 5) : [];
  const likely = holding.every(({ length }) => length > 0) ? holding.flat() : [...near, ...labels];
  const listed = [...new Set(likely)].slice(0, LISTED_CHOICES).map((label) => quote(clip(label, MAX_LISTED_LABEL)));
  if (labels.length > listed.length) listed.push(`and ${labels.length - listed.length} more`);
  const isDisabled = matching(choices, wanted).length > 0;
  const problem = isDisabled
    ? `The option ${quote(wanted)} of ${turn.label(handle)} is disabled`
    : `${turn.label(handle)} has no option ${quote(wanted)}`;
  return tillerError(
    isDisabled ? "disabled" : "not-found",
    listed.length > 0 ? `${problem}. It offers ${listed.join(", ")}.` : `${problem}, and showed none at all.`,
    { goal: listed.length > 0 ? "Choose one of those" : "Click it to see what it opens" },
  );
}
