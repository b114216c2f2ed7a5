/** The line of a snapshot that holds each control. Its element has the id `bench-KEY`. */
export const CONTROLS = {
  save: "Bench save",
  inert: "Bench inert",
  field: "Bench field",
  colour: "Bench colour",
  agree: "Bench agree",
  card: "Bench card",
  tray: "Bench tray",
  file: "Bench file",
  download: "Bench download",
};

export type Control = keyof typeof CONTROLS;

export const selectorOf = (key: string): string => `#bench-${key}`;

export const isAtPage = ({ page }: { page: { url: string } }): string =>
  `location.href.startsWith("${page.url}") && document.readyState === "complete"`;

export const whenTrue = (condition: string): string =>
  `new Promise(function poll(resolve) { (${condition}) ? resolve(true) : setTimeout(poll, 5, resolve); })`;

/** Runs in a loaded page. It adds a panel of controls, and `bench`, which knows the trusted events that they got. */
export function addControls(helperUrl: string): void {
  const panel = document.createElement("section");
  panel.id = "bench-panel";
  // A blinking caret would keep an idle browser drawing while another is timed.
  panel.style = `position: fixed; top: 100px; right: 40px; width: 300px; z-index: 99999; padding: 8px;
    background: white; border: 1px solid; caret-color: transparent`;
  panel.innerHTML = `
    <p id="bench-stamp"></p>
    <button id="bench-save" style="letter-spacing: 3px">Bench save</button>
    <form action="/bench-form"><input id="bench-field" aria-label="Bench field" autocomplete="off"></form>
    <select id="bench-colour" aria-label="Bench colour"><option>Red<option>Green</select>
    <input id="bench-agree" aria-label="Bench agree" type="checkbox">
    <div id="bench-card" role="button" draggable="true">Bench card</div>
    <div id="bench-tray" role="button" style="padding: 20px">Bench tray</div>
    <input id="bench-file" aria-label="Bench file" type="file">
    <a id="bench-download" style="display: inline-block" href="${helperUrl}/report.csv" download>Bench download</a>
    <table id="bench-table"><tr><th>Name<th>Count<tr><td>Item 1<td>3</table>
    <button id="bench-inert">Bench inert</button>
    <p id="bench-status" style="height: 3em"></p>`;
  document.body.prepend(panel);

  const control = (key: string) => document.getElementById(`bench-${key}`) as HTMLInputElement;
  let events: string[] = [];
  let shown = 0;
  for (const type of ["click", "dblclick", "drop"]) {
    panel.addEventListener(type, (event) => event.isTrusted && events.push(`${type} ${(event.target as Element).id}`));
  }
  // As most controls do, these show that they were used.
  const showing = (type: string) => () => (control("status").textContent = `Got ${type} ${++shown}`);
  for (const type of ["click", "mouseenter"]) control("save").addEventListener(type, showing(type));
  for (const type of ["drop", "mouseenter"]) control("tray").addEventListener(type, showing(type));
  for (const type of ["dragover", "drop"]) control("tray").addEventListener(type, (event) => event.preventDefault());

  const bench = {
    control,
    count: (type: string, key: string) => events.filter((event) => event === `${type} bench-${key}`).length,
    /** The new word changes the page, so that no tool can answer from its last look. */
    reset(word: string) {
      events = [];
      control("stamp").textContent = word;
      control("field").value = "";
      control("file").value = "";
      control("colour").value = "Red";
      control("agree").checked = false;
      scrollTo({ top: 0, behavior: "instant" });
    },
    drawn: () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 0, true))),
  };
  Object.assign(window, { bench });
}
