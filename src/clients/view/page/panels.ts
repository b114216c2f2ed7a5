// The lists around the picture.
import { count, seconds } from "../../../base/text.ts";
import type { CommandState, PersonInput, SessionState, TabState } from "../../../contract/socket/watching.ts";
import { button, byId, type Child, listOf, make, redraw } from "./dom.ts";

export interface Session extends SessionState {
  daemon: string;
  /** Two browsers may each have a session of one name. */
  key: string;
}

const rows = new Map<string, { row: HTMLElement; drawnFrom: string }>();

function choice(className: string, isCurrent: boolean, onclick: () => void, parts: Child[]): HTMLElement {
  return Object.assign(button(className, onclick, ...parts), { ariaCurrent: String(isCurrent) });
}

function statusOf({ control, commands }: Session): string {
  if (control !== "agent") return "held";
  return commands.some(({ state }) => state === "running") ? "running" : "idle";
}

export function drawSessions(sessions: Session[], shown: Session | undefined, choose: (key: string) => void): void {
  const cards = sessions.map((session) => {
    const { key, name, mode, tabs, video } = session;
    const tab = tabs.find(({ isCurrent }) => isCurrent);
    const facts = [mode, count(tabs.length, "tab"), video && "recording"].filter(Boolean).join(" · ");
    return { key, name, facts, page: tab?.title || tab?.url, isShown: session === shown };
  });
  redraw("sessions", cards, () =>
    cards.map(({ key, name, facts, page, isShown }) => {
      const parts = [make("b", "", name), make("span", "", page), make("small", "", facts)];
      return choice("session", isShown, () => choose(key), parts);
    }),
  );
  for (const [index, session] of sessions.entries())
    byId("sessions").children[index]?.setAttribute("data-status", statusOf(session));
}

export function drawTabs(tabs: TabState[], shown: TabState | undefined, choose: (tab: TabState) => void): void {
  const strip = tabs.map(({ id, title, url, isCurrent }) => [id, title || url, isCurrent]);
  redraw("tabs", [strip, shown?.id], () =>
    tabs.map((tab) => {
      const mark = tab.isCurrent && tabs.length > 1 && make("em", "", "agent");
      const parts = [make("small", "", tab.id), make("span", "", tab.title || tab.url), mark];
      return choice("tab", tab === shown, () => choose(tab), parts);
    }),
  );
}

/** Rows that have not changed stay, so that one which is open or being read is left alone. */
export function drawCommands(session: Session | undefined): void {
  const list = byId("commands");
  const wanted = new Map(session?.commands.map((command) => [`${session.key} ${command.id}`, command]));
  for (const [key, { row }] of rows) if (!wanted.has(key) && rows.delete(key)) row.remove();
  for (const [key, command] of wanted) {
    const [known, drawnFrom] = [rows.get(key), JSON.stringify(command)];
    if (known?.drawnFrom === drawnFrom) continue;
    const row = commandRow(command);
    if (known) known.row.replaceWith(row);
    else list.append(row);
    rows.set(key, { row, drawnFrom });
  }
}

/** Whatever `change` does to the list or to its height, a person who was at the latest command stays there. */
export function keepingUp(change: () => void): void {
  const list = byId("commands");
  const isAtEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 40;
  change();
  if (isAtEnd) list.scrollTop = list.scrollHeight;
}

function commandRow({ agent, name, subject, state, milliseconds, startedAt, detail }: CommandState): HTMLElement {
  const took = milliseconds === undefined ? "" : milliseconds < 1000 ? `${milliseconds} ms` : seconds(milliseconds);
  const summary = make("summary", "", make("b", "", name), make("span", "", subject), make("small", "", took));
  summary.title = `${agent}, ${new Date(startedAt).toLocaleTimeString()}: ${state}`;
  const details = make("details", "", summary, detail && make("pre", "", detail));
  details.open = state !== "ok";
  return make("li", state, details);
}

export function drawErrors(errors: string[]): void {
  const draw = () => [make("h2", "", count(errors.length, "page error")), listOf(errors)];
  redraw("errors", errors, () => (errors.length > 0 ? draw() : []));
}

export function drawDialog(dialog: TabState["dialog"], send: ((input: PersonInput) => void) | undefined): void {
  redraw("page-dialog", [dialog, send !== undefined], () => {
    if (!dialog) return [];
    const reply = dialog.type === "prompt" && send ? make("input", "") : undefined;
    if (reply) Object.assign(reply, { value: dialog.defaultText ?? "", ariaLabel: "Reply" });
    const answer = (accept: boolean) => () => send?.({ kind: "dialog", accept, text: reply?.value });
    const buttons = send
      ? [dialog.type !== "alert" && button("", answer(false), "Cancel"), button("primary", answer(true), "OK")]
      : ["Take over to answer it."];
    const message = make("p", "", dialog.message || "Leave this page?");
    return [make("h2", "", "The page says"), message, reply, make("div", "buttons", ...buttons)];
  });
}
