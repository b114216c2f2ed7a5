import assert from "node:assert/strict";
import { startPythonDocs } from "../../test/apps/python-docs.ts";

export const PAGES = { about: "/about.html", json: "/library/json.html", stdtypes: "/library/stdtypes.html" };
export type PageName = keyof typeof PAGES;

export const BUTTON_NAME = "Save note";
export const STATUS_SELECTOR = "#note-status";
export const statusAfter = (clicks: number): string => `Saved ${clicks} times`;

const CONTENT_START = '<div class="body" role="main">';
const NOTE_WIDGET = `
  <button type="button" onclick="this.nextElementSibling.textContent = 'Saved ' + ++this.value + ' times'">${BUTTON_NAME}</button>
  <p id="note-status" role="status">${statusAfter(0)}</p>`;

// The last words of every page's footer, plain text and link.
const LAST_TEXTS = ["Created using", "Sphinx"];

/** The Python documentation, with the same button and status line added to each measured page. */
export async function startSite() {
  const { url, stop } = await startPythonDocs(
    Object.fromEntries(Object.values(PAGES).map((path) => [path, addNoteWidget])),
  );
  return { urlOf: (page: PageName) => url + PAGES[page], restingUrl: `${url}/copyright.html`, stop };
}

export function assertShows(answer: string, text: string): void {
  assert.ok(answer.includes(text), `The answer does not show "${text}":\n${answer.slice(0, 1000)}`);
}

export function assertWholePage(snapshot: string): void {
  for (const text of [BUTTON_NAME, statusAfter(0), ...LAST_TEXTS]) assertShows(snapshot, text);
}

function addNoteWidget(html: string): string {
  assert.ok(html.includes(CONTENT_START), "The page has no main content to put the button in.");
  return html.replace(CONTENT_START, CONTENT_START + NOTE_WIDGET);
}
