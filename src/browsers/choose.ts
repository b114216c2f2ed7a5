import { tillerError } from "../base/errors.ts";
import { didYouMean } from "../base/suggest.ts";
import type { Settings } from "../settings/settings.ts";
import { type FoundBrowser, findBrowsers, findKind } from "./find.ts";
import { isKind, KIND_NAMES, type KindName, kindOf } from "./kinds.ts";

type BrowserChoice = Pick<Settings, "defaultBrowser" | "browsers" | "channel" | "executablePath">;

/** A browser that is named beats an `executablePath` of another kind: many machines set CHROME_PATH for other tools. */
export async function chooseBrowser(choice: BrowserChoice): Promise<FoundBrowser> {
  const { defaultBrowser: name, browsers = {}, executablePath: executable } = choice;
  const entry = name && Object.hasOwn(browsers, name) ? browsers[name] : undefined;
  if (entry) return namedBrowser(entry);
  const kind = await wantedKind(choice);
  if (executable) {
    const own = kindOf(executable);
    if (!kind || own === kind || (!own && kind !== "firefox")) return { kind: kind ?? own ?? "chromium", executable };
  }
  const found = kind ? findKind(kind) : undefined;
  if (kind && found) return { kind, executable: found };
  const [first] = kind ? [] : findBrowsers();
  if (first) return first;
  throw tillerError(
    "no-browser",
    kind ? `The browser ${kind} was not found.` : "No Chrome, Chromium, Edge or Firefox was found.",
    kind
      ? {
          goal: "Install it, give its path under browsers in config.json, or choose one that is here",
          command: "browsers",
        }
      : { goal: "Set CHROME_PATH, or install one", command: "install" },
  );
}

export function namedBrowser({ executablePath, kind }: { executablePath: string; kind?: string }): FoundBrowser {
  return { kind: kind ? knownKind(kind) : (kindOf(executablePath) ?? "chromium"), executable: executablePath };
}

/** Gives the operating system's default browser, if it is one that Tiller can drive. */
export async function systemBrowser(): Promise<KindName | undefined> {
  const { default: defaultBrowser } = await import("default-browser");
  // A server has no default, and often no program to ask.
  const kind = kindOf((await defaultBrowser().catch(() => undefined))?.id ?? "");
  return kind && findKind(kind) ? kind : undefined;
}

async function wantedKind({
  defaultBrowser: name,
  browsers = {},
  channel,
}: BrowserChoice): Promise<KindName | undefined> {
  const named = name === "system" ? await systemBrowser() : name ? knownKind(name, Object.keys(browsers)) : undefined;
  if (!channel || (named && named !== "chrome")) return named;
  return channel === "stable" ? "chrome" : knownKind(`chrome-${channel}`);
}

function knownKind(name: string, others: string[] = []): KindName {
  if (isKind(name)) return name;
  throw tillerError(
    "bad-config",
    `There is no browser ${JSON.stringify(name)}.${didYouMean(name, [...KIND_NAMES, ...others, "system"])}`,
    { goal: `Use one of ${[...others, ...KIND_NAMES].join(", ")}` },
  );
}
