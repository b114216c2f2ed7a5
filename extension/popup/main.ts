import type { PendingQuestion, Switch } from "../../src/contract/extension/api.ts";
import { Peer } from "../../src/contract/extension/peer.ts";
import type { Approval } from "../../src/contract/socket/messages.ts";
import { CLIPBOARD, type PopupState, type WorkerApi, type WorkerEvents } from "../popup-link.ts";
import { attempt, byId, element, redraw } from "./dom.ts";
import { grantRows } from "./grants.ts";

const CHOICES: Record<Approval, string> = { no: "Deny", once: "Once", session: "This session", always: "Always" };

const port = chrome.runtime.connect();
const worker = new Peer<WorkerApi, WorkerEvents, object>((message) => port.postMessage(message));
const label = byId<HTMLInputElement>("label");
const switches = [...byId("switches").querySelectorAll("input")];

function draw({ profile, problem, overview, titles }: PopupState): void {
  const { halted } = profile;
  const { grants, agents, uses, questions } = overview;
  const textContent = halted ? "Stopped" : problem ? "Not connected" : "Connected";
  Object.assign(byId("status"), { textContent, className: halted || problem ? "" : "good" });
  byId("stop").hidden = Boolean(halted || problem);
  byId("resume").hidden = !halted;
  byId("notice").hidden = !halted && !problem;
  for (const section of document.querySelectorAll<HTMLElement>(".online")) section.hidden = problem !== undefined;
  byId("id").textContent = profile.id;
  if (document.activeElement !== label) label.value = profile.label ?? "";
  for (const one of switches) {
    one.checked = profile.switches.includes(one.name as Switch);
    one.ariaChecked = String(one.checked);
  }

  redraw("notice", [halted, problem], () => notice(halted, problem));
  redraw("questions", questions, () => questions.map(questionCard));
  redraw("uses", [uses, titles], () => useRows(uses, titles));
  redraw("grants", [grants, agents], () =>
    grantRows(overview, {
      save: (grant) => attempt(worker.call("setGrant", grant)),
      remove: (agent) => attempt(worker.call("removeGrant", agent)),
    }),
  );
}

function notice(halted: PopupState["profile"]["halted"], problem = ""): HTMLElement[] {
  const cause = halted === "cancelled" ? "You cancelled debugging." : "You stopped Tiller.";
  const [heading, hint] = halted
    ? [cause, "No agent can read or use any tab until you resume."]
    : [problem, "If this lasts, run this in a terminal:"];
  const command = halted ? [] : [element("code", {}, "tiller extension install")];
  return [element("strong", {}, heading), element("p", { className: "hint" }, hint), ...command];
}

function useRows(uses: PopupState["overview"]["uses"], titles: PopupState["titles"]): HTMLElement[] {
  if (uses.length === 0) return [element("li", { className: "hint" }, "No agent is using a tab.")];
  return uses.map(({ agent, session, tab }) =>
    element(
      "li",
      {},
      element("span", { className: "name", title: agent }, agent),
      element("span", { className: "title", title: titles[tab] ?? "" }, titles[tab] || "Untitled"),
      element("small", {}, session),
    ),
  );
}

function questionCard({
  id,
  question,
  details,
  choices = ["once", "session", "always"],
}: PendingQuestion): HTMLElement {
  const buttons = (["no", ...choices] as const).map((choice) => {
    const className = choice === choices[0] ? "primary" : "";
    const onclick = (): Promise<void> => attempt(worker.call("answer", id, choice));
    const text = choice !== "no" && choices.length === 1 ? "Allow" : CHOICES[choice];
    return element("button", { type: "button", className, onclick }, text);
  });
  return element(
    "div",
    { className: "card" },
    element("strong", {}, question),
    element("ul", { className: "hint" }, ...details.map((line) => element("li", {}, line))),
    element("div", { className: "choices" }, ...buttons),
  );
}

async function turn(one: HTMLInputElement): Promise<void> {
  const name = one.name as Switch;
  if (name !== "clipboard") return worker.call("setSwitch", name, one.checked);
  if (one.checked) one.checked = await chrome.permissions.request(CLIPBOARD);
  else await chrome.permissions.remove(CLIPBOARD);
}

worker.events.on("state", draw);
port.onMessage.addListener((message) => worker.receive(message));
// Connecting again starts the worker again.
port.onDisconnect.addListener(() => location.reload());
byId("stop").onclick = () => attempt(worker.call("stop"));
byId("resume").onclick = () => attempt(worker.call("resume"));
label.onchange = () => attempt(worker.call("setLabel", label.value));
for (const one of switches) one.onchange = () => attempt(turn(one));
