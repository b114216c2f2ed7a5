// Tells a login wall or a bot challenge from what a step has already learned, so it costs no call to the page.
import { isLoopback } from "../../base/loopback.ts";
import type { Spell } from "../../contract/catalogue/spelling.ts";
import type { Mode } from "../../contract/socket/messages.ts";
import type { NetworkRequest } from "../../drivers/capture.ts";
import type { Tab, Wall } from "../tab.ts";
import type { TabSet } from "../tab-set.ts";
import { itemsOf } from "./item-index.ts";
import { plainText } from "./lines.ts";

/** A page that says more than this is not there only to stop its visitor. */
const MAX_CHALLENGE_LINES = 25;
const MAX_LOGIN_LINES = 120;
const CHALLENGE_HEADER =
  /^(cf-mitigated: challenge|x-amzn-waf-action: (captcha|challenge)|x-vercel-mitigated: challenge)/i;
const CHALLENGE_WORDS =
  /\b(verify(ing)? (that )?you are (a )?human|are you a (robot|human)|not a (ro)?bot\b|checking your browser|unusual traffic|pardon our interruption|press (&|and) hold|(complete|solve) the (captcha|security check))/i;
const CHALLENGE_FRAME = /captcha|challenges\.cloudflare\.com/i;
const SIGN_IN = /(\b|_)((log|sign)[ _-]?(in|on)|auth(enticate|orize)?|oauth2?|sso|saml|sessions?\/new)(\b|_)/i;
/** Whoever goes there expects a form for credentials. */
const OTHER_ACCOUNT_PAGE = /(log|sign)[ _-]?(out|off|up)|regist|password|\b(join|install|setup|invite)/i;

/** The wall that the tab is still at, and the address that was wanted. */
export function wallAt(tab: Tab): { wall: Wall; wanted: string } | undefined {
  return tab.wall?.at === tab.url ? tab.wall : undefined;
}

/** For a step that has led to another page. `clicked` is the name of what it acted on. */
export function findWall(tab: Tab, since: number, asked?: string, clicked = ""): Wall | undefined {
  tab.wall = undefined;
  if (tab.view.lines.length > MAX_LOGIN_LINES || !/^https?:/.test(tab.url)) return undefined;
  const loads = tab.journal.network.entries
    .map(({ value }) => value)
    .filter(({ isMainDocument, startedAt }) => isMainDocument && startedAt >= since);
  const wanted = URL.parse(asked ?? (loads[0]?.method === "GET" ? loads[0].url : ""));
  const isLogin = (): boolean => wanted !== null && !isAccountPage(clicked) && isLoginWall(tab, wanted, loads.at(-1));
  const kind = isChallenge(tab, loads.at(-1)) ? "challenge" : isLogin() ? "login" : undefined;
  if (!kind) return undefined;
  const { host, href } = wanted ?? new URL(tab.url);
  tab.wall = { wall: { kind, host }, at: tab.url, wanted: href };
  return { kind, host };
}

const isAccountPage = (text: string): boolean => SIGN_IN.test(text) || OTHER_ACCOUNT_PAGE.test(text);
const itemsIn = ({ view }: Tab) => view.lines.flatMap(({ line }) => itemsOf(line));

function isChallenge(tab: Tab, load: NetworkRequest | undefined): boolean {
  const { lines, main } = tab.view;
  if (lines.length > MAX_CHALLENGE_LINES) return false;
  const headers = Object.entries(load?.detail?.wire().received ?? {});
  if (headers.some(([name, value]) => CHALLENGE_HEADER.test(`${name}: ${value}`))) return true;
  const says = CHALLENGE_WORDS.test([main?.latest?.title, ...lines.map(({ line }) => plainText(line))].join("\n"));
  const { entries } = tab.journal.network.since(tab.journal.page);
  const hasPuzzle = entries.some(({ value }) => value.type === "document" && CHALLENGE_FRAME.test(value.url));
  const isRefused = [403, 429, 503].includes(load?.status ?? 0);
  // A form that merely ends in a captcha is one that the agent came to use.
  const isForm = itemsIn(tab).filter(({ role }) => role === "textbox").length > 1;
  return isRefused ? says || hasPuzzle : says && hasPuzzle && !isForm;
}

function isLoginWall(tab: Tab, wanted: URL, load: NetworkRequest | undefined): boolean {
  const place = ({ hostname, pathname, hash }: URL): string => hostname + pathname.replace(/\/$/, "") + hash;
  const [asked, now] = [place(wanted), place(new URL(tab.url))];
  // The front door of one's own application leads to its login form as a matter of course.
  if (isAccountPage(asked) || (isLoopback(wanted) && asked === wanted.hostname)) return false;
  const fields = itemsIn(tab).filter(({ role }) => role === "textbox");
  const passwords = fields.filter(({ states }) => states?.includes("password")).length;
  if (passwords === 1 && (load?.status === 401 || load?.status === 403)) return true;
  if (asked === now || passwords > 1) return false;
  // Many sign-ins ask for the name first, and for the password on a later page.
  const saysSignIn = SIGN_IN.test(now) || SIGN_IN.test(tab.view.main?.latest?.title ?? "");
  return saysSignIn ? fields.length > 0 : passwords === 1 && tab.view.lines.length <= MAX_CHALLENGE_LINES;
}

export function explainWall({ kind, host }: Wall, mode: Mode, { handovers }: TabSet, spell: Spell): string {
  const what =
    kind === "login"
      ? `login wall: ${host} wants a sign-in first`
      : `bot challenge at ${host}, which Tiller does not solve`;
  const unless = kind === "login" ? "Unless you were given credentials, " : "To get past it, ";
  if (mode === "existing") return `${what}. ${unless}ask the person to do that in this browser`;
  if (mode === "fresh")
    return `${what}. ${unless}use a profile that keeps logins: ${spell("switch-mode", { mode: "persistent" })}`;
  if (handovers.has(host))
    return `${what}, even after the person had the window. Do not hand it over again: tell them, and offer ${spell("switch-mode", { mode: "existing" })}`;
  return `${what}. ${unless}hand the window to the person, once: ${spell("reauth", kind === "login" ? {} : { plain: true })}`;
}
