// The actions that are measured. Each starts on a page that has just been opened and has had the steps before it.

export type Step = [command: string, input: object];

export interface Action {
  /** A file in `apps`, or a path of the Next.js application. */
  page: string;
  steps: Step[];
  /** What the page comes to show, or with `hides` to lose. It proves that the action has done something. */
  shows: RegExp;
  hides?: boolean;
}

const click = (name: string, role = "button"): Step => ["click", { target: `${role} "${name}"` }];
const hover = (name: string, role = "button"): Step => ["hover", { target: `${role} "${name}"` }];
const fill = (label: string, text: string): Step => ["fill", { target: `label=${label}`, text }];
const type = (text: string): Step => ["type", { text }];
const select = (name: string, option: string): Step => ["select", { target: `combobox "${name}"`, options: [option] }];

const on =
  (page: string) =>
  (shows: RegExp, ...steps: Step[]): Action => ({ page, steps, shows });
const hiding = (action: Action): Action => ({ ...action, hides: true });
const [radix, mui, antd, query, rxjs] = ["radix", "mui", "antd", "query", "rxjs"].map(on);

export const ACTIONS: Action[] = [
  radix(/Runs every hour/, hover("Sync")),
  radix(/Harbour master/, hover("Ada", "link")),
  radix(/Ferries/, hover("Fleet")),
  radix(/Berth 12/, click("Edit berth")),
  radix(/Berth kept/, click("Edit berth"), click("Keep")),
  radix(/Archive/, click("More")),
  radix(/"Ketch"/, select("Rig", "Ketch")),
  hiding(radix(/Twelve a night/, click("Fees"), click("Fees"))),

  mui(/tooltip.*Prints the log|^ *"Prints the log"/m, hover("Prints the log")),
  mui(/Passage booked/, click("Book")),
  mui(/Cancel this trip\?/, click("Cancel trip")),
  hiding(mui(/Cancel this trip\?/, click("Cancel trip"), click("Keep it"))),
  mui(/Only night sailings/, click("Filters")),
  mui(/Bergen/, fill("Port", "Ber")),
  mui(/Suite/, select("Cabin", "Suite")),
  hiding(mui(/Two bags each/, click("Luggage"))),

  antd(/Depth at low water/, hover("Depth")),
  antd(/As CSV/, hover("Export")),
  antd(/Scrapped/, click("Retire"), click("Scrap it")),
  antd(/Under way/, click("Cast off"), click("Leave now")),
  antd(/Bergen/, click("Home port", "combobox"), type("Ber")),
  antd(/That name is a port's/, fill("Boat", "Oslo")),
  antd(/Boat registered/, fill("Boat", "Tern"), click("Register")),
  antd(/Deckhand 3/, click("Page 2")),

  query(/Deckhand 3/, click("Next page")),
  query(/Entries: 1/, click("Add entry")),
  query(/Fair winds/, click("Forecast")),
  query(/Ostend/, click("Neighbours")),
  query(/The halyard is stuck/, click("Hoist")),
  query(/Bergen/, fill("Port", "Ber")),

  rxjs(/Bergen/, click("Port", "textbox"), type("Berg")),
  rxjs(/Anchor 8 of 8/, click("Raise")),
  rxjs(/Fair winds/, click("Radio")),
  rxjs(/Signal answered/, click("Signal")),
  rxjs(/Reported to Bergen/, click("Report")),

  on("/search")(/Offer of the week/, ["open", { url: "/" }]),
  on("/search")(/Five stars/, click("Rope", "link")),
  on("/search")(/Three kinds of twine/, fill("Goods", "twine")),
  on("/guestbook")(/Signatures: 1/, click("Sign")),
  on("/guestbook")(/All about tar.*Five stars/s, click("Leave")),
];
