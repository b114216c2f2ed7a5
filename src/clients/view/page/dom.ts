// Everything on the page is built here from nodes and text, so that nothing which a site wrote can become markup.
import { harmless } from "../../../base/text.ts";
import type { Approval, ApprovalRequest } from "../../../contract/socket/messages.ts";

export type Child = Node | string | false | undefined;

const TOAST_MS = 5000;
const READING_MS = 500;
const CHOICES = { once: "Allow once", session: "Allow for this session", always: "Always allow" };
const drawn = new WeakMap<Element, string>();
let toastTimer: number | undefined;

export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children.flatMap((child) => (typeof child === "string" ? harmless(child) : child || [])));
  return element;
}

export function button(className: string, onclick: () => void, ...children: Child[]): HTMLButtonElement {
  return Object.assign(make("button", className, ...children), { type: "button", onclick });
}

export const listOf = (texts: string[]): HTMLElement => make("ul", "", ...texts.map((text) => make("li", "", text)));

/** Draws only when `data` has changed, so that focus, selection and a click that is under way survive. */
export function redraw(id: string, data: unknown, draw: () => Child[]): void {
  const [element, text] = [byId(id), JSON.stringify(data ?? null)];
  if (drawn.get(element) !== text) element.replaceChildren(...draw().flatMap((child) => child || []));
  drawn.set(element, text);
}

export function toast(text: string, isError: boolean): void {
  const element = byId("toast");
  element.textContent = harmless(text);
  element.className = isError ? "failed" : "";
  // When it is shown anew, the toast goes above any dialog.
  element.togglePopover(false);
  element.showPopover();
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => element.hidePopover(), TOAST_MS);
}

/** The refusal is first, so that a stray Enter allows nothing. */
export function question(request: ApprovalRequest, answer: ((approval: Approval) => void) | undefined): HTMLElement[] {
  const { choices = ["once", "session", "always"] } = request;
  const buttons = answer && [
    button("", () => answer("no"), "Refuse"),
    ...choices.map((choice) => button(choice === "once" ? "primary" : "", () => answer(choice), CHOICES[choice])),
  ];
  // A question can appear under a click that was meant for the page.
  for (const yes of buttons?.slice(1) ?? []) {
    yes.disabled = true;
    setTimeout(() => yes.removeAttribute("disabled"), READING_MS);
  }
  return [
    make("h2", "", request.question),
    listOf(request.details),
    make("div", "buttons", ...(buttons ?? ["Answer this where the agent is running."])),
  ];
}
