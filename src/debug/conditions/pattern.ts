import { fitsPattern } from "../../contract/page/modules/pattern.ts";

/**
 * Without a `*`, a pattern is any part of the URL. With one, it is the whole URL or the whole path, with or without
 * the query, and `*` stands for anything.
 */
export function matchesUrl(pattern: string, url: string): boolean {
  if (!pattern.includes("*")) return url.includes(pattern);
  const forms = [url, url.replace(/^\w+:\/\//, ""), url.replace(/^\w+:\/\/[^/]*/, "")];
  return forms.some((form) => fitsPattern(pattern, form) || fitsPattern(pattern, form.replace(/\?.*/s, "")));
}
