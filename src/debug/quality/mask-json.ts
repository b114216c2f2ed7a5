import type { Masker } from "../../policy/masking/masker.ts";

/** Masks each string by itself: masking the whole text could break a number that looks like a secret. */
export function maskedJson(value: unknown, masker: Masker): string {
  return masker.untilComplete(() => {
    const unchanged = new Set<string>();
    return JSON.stringify(value, (_, item: unknown) => {
      if (typeof item !== "string" || unchanged.has(item)) return item;
      const masked = masker.text(item);
      if (masked === item) unchanged.add(item);
      return masked;
    });
  });
}
