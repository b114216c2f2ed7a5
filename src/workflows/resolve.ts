// Looking at the page on a replay's behalf: finding a step's elements, and checking what it brought about.
import { hasCode, TillerError, tillerError } from "../base/errors.ts";
import { clip, count, quote } from "../base/text.ts";
import { fitsPattern } from "../contract/page/modules/pattern.ts";
import { type Found, type Latitude, type Locator, WORKFLOW } from "../contract/page/modules/workflow.ts";
import { showUrl } from "../tab/happenings.ts";
import type { Frame, Handle } from "../tab/see/frame.ts";
import { labelInContext } from "../tab/see/lines.ts";
import { ELEMENT_PATIENCE_MS } from "../tab/see/locate.ts";
import { showsText } from "../tab/settle/follow.ts";
import type { Turn } from "../tab/turn.ts";
import { describeLocator, type Step } from "./format.ts";

/** The element itself gets this long to appear, before a weaker way may find another. */
const FALLBACK_AFTER_MS = 500;
const LISTED_MATCHES = 5;

export interface Resolved {
  ref: string;
  by?: string;
  /** The ref is that of something to hover over, which may show the element. */
  isReveal?: boolean;
  /** It is a native select. */
  isList?: boolean;
}

export interface Search {
  isHarmless: boolean;
  mayReveal: boolean;
  mustHaveFocus: boolean;
}

async function handleOf(turn: Turn, frame: Frame, id: number): Promise<Handle | undefined> {
  const item = frame.placed(id)?.item ?? (await turn.call(frame, "describe", id));
  return item ? { frame, item } : undefined;
}

/** The element counts as seen now, so the step is refused if its row changes before it is acted on. */
function freshRef({ refs }: Turn, handle: Handle): string {
  const ref = refs.show(handle);
  const record = refs.recordOf(ref);
  if (record) record.seen = handle.item;
  return ref;
}

export async function resolve(turn: Turn, locator: Locator, search: Search): Promise<Resolved> {
  const began = performance.now();
  const giveUpAt = turn.operation.patience(ELEMENT_PATIENCE_MS);
  let answers: (Found & { frame: Frame })[] = [];
  let lacksFocus = false;
  const matches = () => {
    const exact = answers.filter(({ ids, by }) => ids.length > 0 && !by);
    return (exact.length > 0 ? exact : answers).flatMap(({ ids, ...rest }) => ids.map((id) => ({ id, ...rest })));
  };

  const attempt = async (tries: number): Promise<Resolved | undefined> => {
    const mayFallBack = performance.now() >= Math.min(began + FALLBACK_AFTER_MS, giveUpAt - FALLBACK_AFTER_MS);
    const latitude: Latitude = search.isHarmless ? "any" : mayFallBack ? "fallbacks" : "exact";
    await turn.look(tries > 0 ? "search" : "recent");
    const frames = turn.tab.view.frames.filter(({ owner }) => Boolean(owner) === Boolean(locator.frame));
    const found = await turn.inEachFrame(({ document }) => document.module(WORKFLOW).find(locator, latitude), frames);
    answers = found.map(({ frame, result }) => ({ ...result, frame }));
    const [match, ...others] = matches();
    const hidden = answers.find(({ reveal }) => reveal !== undefined);
    if (!match && search.mayReveal && hidden?.reveal) {
      const handle = await handleOf(turn, hidden.frame, hidden.reveal);
      return handle && { ref: freshRef(turn, handle), isReveal: true };
    }
    const handle = match && others.length === 0 ? await handleOf(turn, match.frame, match.id) : undefined;
    if (!handle) return undefined;
    const { document } = handle.frame;
    lacksFocus = search.mustHaveFocus && !(await turn.wait(document.module(WORKFLOW).hasFocus(handle.item.id)));
    return lacksFocus
      ? undefined
      : { ref: freshRef(turn, handle), by: match?.by, isList: Boolean(handle.item.options) };
  };
  const resolved = await turn.poll(giveUpAt, (tries) =>
    attempt(tries).catch((error: unknown) => (hasCode(error, "stale") ? undefined : Promise.reject(error))),
  );
  if (resolved) return resolved;

  const wanted = describeLocator(locator);
  const found = matches();
  if (lacksFocus) throw tillerError("wrong-element", `${wanted} does not have the focus.`);
  if (found.length > 1) {
    const handles = await Promise.all(found.slice(0, LISTED_MATCHES).map(({ frame, id }) => handleOf(turn, frame, id)));
    const listed = handles.flatMap((handle) => (handle ? labelInContext(turn.refs, handle) : [])).join(", ");
    const message = `${wanted} matches ${count(found.length, "element")}: ${listed}.`;
    throw tillerError("ambiguous", message);
  }
  const elsewhere = answers.reduce((sum, answer) => sum + answer.elsewhere, 0);
  const hint = elsewhere > 0 ? `; ${count(elsewhere, "other has", "others have")} that name, in other rows` : "";
  throw tillerError("not-found", `Nothing matches ${wanted}${hint}.`);
}

export async function checkOutcome(turn: Turn, { url, text }: NonNullable<Step["expect"]>): Promise<void> {
  const { tab } = turn;
  const isThere = (): boolean => {
    const { pathname, hash } = new URL(tab.url);
    return !url || [pathname, pathname + hash.replace(/\?.*/, "")].some((path) => fitsPattern(url, path));
  };
  const holds = async (): Promise<true | undefined> =>
    (isThere() && (!text || (await showsText(turn, text)))) || undefined;
  if (await turn.poll(turn.operation.patience(ELEMENT_PATIENCE_MS), holds)) return;
  const message = isThere()
    ? `It was done, but the text ${quote(text ?? "")} did not appear.`
    : `It was done, but led to ${showUrl(tab.url)} and not to ${showUrl(url ?? "")}.`;
  throw new TillerError({ code: "no-effect", message, inputSent: true });
}

export function checkQuestion(message: string, asks: string | undefined): void {
  if (asks === undefined || message === asks) return;
  const [now, then] = [message, asks].map((text) => quote(clip(text, 200)));
  throw tillerError("dialog", `The dialog asks ${now}, and not ${then}.`);
}
