// The live view's page: its link to the server, what it shows, and its controls.
import type { Point } from "../../../contract/page/api.ts";
import {
  type DaemonState,
  type FromViewer,
  MAX_NOTE_LENGTH,
  type PersonInput,
  type TabState,
  type ToViewer,
} from "../../../contract/socket/watching.ts";
import type { FromPage, ToPage } from "../messages.ts";
import { button, byId, make, question, redraw, toast } from "./dom.ts";
import { GrantsEditor } from "./grants.ts";
import { drawCommands, drawDialog, drawErrors, drawSessions, drawTabs, keepingUp, type Session } from "./panels.ts";
import { Screen, type Use } from "./screen.ts";

const HINTS: Record<Use, string> = {
  watching:
    "The agent is at the helm. Take over to sign in or pass a challenge, or point at something to leave a note.",
  pointing: "Click the element that your note is about. Escape cancels.",
  driving: "You have the mouse and keyboard, and the agent waits. What you type into a password field is kept from it.",
};

const daemons = new Map<string, DaemonState>();
const socket = new WebSocket(`ws://${location.host}`);
const [address, noteText] = [byId<HTMLInputElement>("address"), byId<HTMLInputElement>("note-text")];
/** With no tab chosen, the view follows the agent's. */
let chosen: { session?: string; tab?: string } = {};
let shown: { session: Session; tab: TabState } | undefined;
/** `label` stays undefined until the daemon has said what is at the point. */
let pick: { isFinal: boolean; label?: string } | undefined;
let picksUnderWay = 0;
let hasEnded = false;

const send = (message: FromPage): void => socket.send(JSON.stringify(message));
const sendTo = (daemon: string, message: FromViewer): void => send({ type: "daemon", daemon, message });
const toShown = (message: FromViewer): void => shown && sendTo(shown.session.daemon, message);
const input = (given: PersonInput): void => toShown({ type: "input", input: given });
const grants = new GrantsEditor(send);
const screen = new Screen({ input, point });

function point(at: Point, isFinal: boolean): void {
  if (!isFinal && picksUnderWay > 0) return;
  picksUnderWay++;
  toShown({ type: "pick", point: at });
  if (!isFinal) return;
  setPick({ isFinal });
  noteText.focus();
}

function setPick(next: typeof pick): void {
  pick = next;
  if (!next) screen.outline(undefined);
  draw();
}

function choose(next: typeof chosen): void {
  chosen = next;
  draw();
}

function follow(session: Session | undefined): void {
  const before = shown;
  const isSameSession = session?.key === before?.session.key;
  // A sign-in often goes on in a popup.
  const opened = session?.tabs.find(({ id }) => !before?.session.tabs.some((tab) => tab.id === id));
  if (isSameSession && opened && session?.control === "you") chosen.tab = opened.id;
  const tab = session?.tabs.find(({ id }) => id === chosen.tab) ?? session?.tabs.find(({ isCurrent }) => isCurrent);
  shown = session && tab && { session, tab };
  if (isSameSession && tab?.id === before?.tab.id) return;
  if (before) sendTo(before.session.daemon, { type: "show" });
  if (shown) toShown({ type: "show", place: { session: shown.session.name, tab: shown.tab.id } });
  pick = undefined;
  picksUnderWay = 0;
  screen.clear();
}

function draw(): void {
  const sessions = [...daemons].flatMap(([daemon, state]) =>
    state.sessions.map((session) => ({ ...session, daemon, key: `${daemon} ${session.name}` })),
  );
  const session = sessions.find(({ key }) => key === chosen.session) ?? sessions[0];
  if (session?.key !== chosen.session) chosen = { session: session?.key };
  follow(session);
  drawSessions(sessions, session, (key) => choose({ session: key }));
  keepingUp(() => {
    drawCommands(session);
    drawErrors(shown?.tab.errors ?? []);
    drawNote();
  });
  drawApprovals();
  grants.suggest([...new Set(sessions.flatMap(({ commands }) => commands.map(({ agent }) => agent)))]);
  byId("empty").hidden = session !== undefined;
  byId("window").hidden = !shown;
  if (shown) drawWindow(shown.session, shown.tab);
}

function drawWindow({ key, tabs, control }: Session, tab: TabState): void {
  const isDriving = control === "you";
  const use = pick && !pick.isFinal ? "pointing" : isDriving ? "driving" : "watching";
  screen.use = use;
  drawTabs(tabs, tab, ({ id, isCurrent }) => choose({ session: key, tab: isCurrent ? undefined : id }));
  drawDialog(tab.dialog, isDriving ? input : undefined);
  redraw("control", isDriving, () => [isDriving ? "Hand back" : "Take over"]);
  redraw("hint", [use, control], () => [control === "another person" ? "Another view has control." : HINTS[use]]);
  if (document.activeElement !== address || !isDriving) address.value = tab.url;
  address.readOnly = !isDriving;
  byId<HTMLButtonElement>("control").disabled = control === "another person";
  for (const id of ["back", "reload"]) byId<HTMLButtonElement>(id).disabled = !isDriving;
  byId("point").ariaPressed = String(use === "pointing");
  byId("no-picture").hidden = tab.hasPicture;
}

function drawApprovals(): void {
  const pending = [...daemons].flatMap(([daemon, { approvals }]) => approvals.map((one) => ({ ...one, daemon })));
  document.title = pending.length > 0 ? `(${pending.length}) Tiller asks` : "Tiller";
  redraw("approvals", pending, () =>
    pending.map(({ daemon, id, session, isForView, ...request }) =>
      make(
        "article",
        "",
        make("small", "", `Session ${session}`),
        ...question(request, isForView ? (approval) => sendTo(daemon, { type: "decide", id, approval }) : undefined),
      ),
    ),
  );
}

function drawNote(): void {
  byId("note").inert = !shown;
  byId("note-target").hidden = !pick?.label;
  redraw("note-target", pick?.label, () => {
    const forget = button("", () => setPick(undefined), "×");
    forget.ariaLabel = "Forget this element";
    return [make("span", "", pick?.label), forget];
  });
}

function hear(daemon: string, message: ToViewer): void {
  if (message.type === "state") {
    daemons.set(daemon, message.state);
    draw();
  } else if (message.type === "said") toast(message.text, message.isError);
  else if (daemon !== shown?.session.daemon) return;
  else if (message.type === "frame") screen.draw(message);
  else if (message.type === "pointer") screen.movePointer(message.point, message.isPress);
  else if (message.type === "picked") {
    picksUnderWay = Math.max(picksUnderWay - 1, 0);
    if (!pick || picksUnderWay > 0) return;
    const isMiss = pick.isFinal && !message.element;
    if (isMiss) toast("The agent cannot be pointed at anything there.", true);
    screen.outline(message.element?.box);
    setPick(isMiss ? undefined : { ...pick, label: message.element?.label });
  }
}

function end(reason: string): void {
  if (hasEnded) return;
  hasEnded = true;
  const again = make("p", "", "For a new link, run ", make("code", "", "tiller view"), " in a terminal.");
  document.body.replaceChildren(make("main", "message ended", make("h2", "", reason), again));
}

socket.onopen = () => {
  // Unlike a cookie, session storage is not shared with other ports of this host.
  send({ type: "enter", token: location.hash.slice(1) || (sessionStorage.getItem("token") ?? "") });
  history.replaceState(null, "", "/");
};
socket.onclose = () => end("The view has ended.");
socket.onmessage = ({ data }) => {
  const message = JSON.parse(data) as ToPage;
  if (hasEnded) return;
  if (message.type === "welcome") sessionStorage.setItem("token", message.token);
  else if (message.type === "daemon") hear(message.daemon, message.message);
  else if (message.type === "grants") grants.show(message.grants);
  else if (message.type === "confirm") grants.confirm(message.request);
  else if (message.type === "said") toast(message.text, message.isError);
  else if (message.type === "ended") end(message.reason);
  else if (daemons.delete(message.daemon)) draw();
};

noteText.maxLength = MAX_NOTE_LENGTH;
byId("quit").onclick = () => send({ type: "quit" });
byId("back").onclick = () => input({ kind: "back" });
byId("reload").onclick = () => input({ kind: "reload" });
byId("point").onclick = () => setPick(pick && !pick.isFinal ? undefined : { isFinal: false });
byId("control").onclick = () => {
  if (!shown) return;
  const isTaken = shown.session.control !== "you";
  if (!isTaken) chosen.tab = undefined;
  toShown({ type: "control", session: shown.session.name, isTaken });
};
byId("toolbar").onsubmit = (event) => {
  event.preventDefault();
  input({ kind: "go", url: address.value });
  screen.focus();
};
byId("note").onsubmit = (event) => {
  event.preventDefault();
  toShown({ type: "note", text: noteText.value, isOnPicked: pick?.isFinal === true });
  noteText.value = "";
  setPick(undefined);
};
addEventListener("keydown", ({ key }) => key === "Escape" && pick && setPick(undefined));
