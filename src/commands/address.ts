import { existsSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { usageError } from "../base/errors.ts";

const SCHEME = /^[a-z][a-z\d+.-]+:(?!\d+([/?#]|$))/i;
const PAGE_FILE = /^[^/]*\.([mx]?html?|svg|pdf)$|^[^.:]*\/.*\.x?html?$/i;
const LOCAL_HOST = /^([^.]*|.*\.(localhost|local|test|internal)|[\d.]+|\[.*\])$/;

/** Reads an address as a person would type it: a URL, a bare host, or a file. */
export function toUrl(given: string, cwd: string): string {
  const text = given.trim();
  const invalid = usageError.bind(null, `${JSON.stringify(given)} is not an address or a file.`, {
    goal: "Write it like example.com, localhost:3000/login or ./page.html",
  });
  if (SCHEME.test(text)) {
    if (!URL.canParse(text)) throw invalid();
    return new URL(text).href;
  }
  const [, path = "", suffix = ""] = existsSync(resolve(cwd, text))
    ? [text, text]
    : (/^([^?#]*)(.*)$/s.exec(text) ?? []);
  const isNamedLikeFile = isAbsolute(path) || /^\.\.?[/\\]/.test(path) || PAGE_FILE.test(path);
  // A folder named like a site, as a mirror or a checkout often is, must not stand in for the site.
  if (
    isNamedLikeFile ||
    (/\.(x?html?|svg|pdf|txt|json|xml|png|jpe?g)$/i.test(path) && existsSync(resolve(cwd, path)))
  ) {
    return pathToFileURL(resolve(cwd, path)).href + suffix;
  }
  const address = `http://${text.startsWith(":") ? `localhost${text}` : text}`;
  if (/\s/.test(path.split("/")[0] ?? "") || !URL.canParse(address)) throw invalid();
  const url = new URL(address);
  if (url.port === "443" || (!url.port && !LOCAL_HOST.test(url.hostname) && !/^[^/]*:80\b/.test(text)))
    url.protocol = "https:";
  return url.href;
}
