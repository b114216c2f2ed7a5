// Pages that Tiller was not tuned on. They are served as they are, and get their controls once they have loaded.
import { existsSync, readFileSync } from "node:fs";
import type { OutgoingHttpHeaders, RequestListener } from "node:http";
import { join } from "node:path";
import { installDebianPackages } from "../../scripts/lib/debian-packages.ts";
import { provideGitea } from "../../scripts/lib/gitea.ts";
import { startGitea } from "../../test/apps/gitea.ts";
import { startNodeRed } from "../../test/apps/node-red.ts";
import { type Pages, serve } from "../../test/support/site.ts";

const GIT_DOCS = "/usr/share/doc/git-doc";

export interface Site {
  url: string;
  stop(): unknown;
}

export interface PageFacts {
  /** This text is in the page's own document. */
  text: string;
  /** This text is near the end of all that the page shows. */
  lastText: string;
  /** This expression holds once a page that builds itself after its load has done so. */
  ready?: string;
  /** This selects the page's own table. */
  table?: string;
}

interface PageKind extends PageFacts {
  start(): Promise<Site>;
  /** These commands make no sense there: the page does not scroll, or its picture would be hundreds of screens tall. */
  without?: string[];
  /** These commands are timed only when `--commands` names them. */
  costly?: string[];
}

export type PageName = "git-init" | "git-config" | "gitea" | "node-red" | "grid" | "frames";

const numbered = (count: number, write: (number: number) => string): string =>
  Array.from({ length: count }, (_, index) => write(index + 1)).join("\n");

export function gridPage(rows: number): string {
  const row = (number: number) => `<tr><td><input type="checkbox" aria-label="Pick ${number}"><td>Item ${number}
    <td>${(number * 37) % 1000}<td><a href="/items/${number}">Details</a><td><button>Edit ${number}</button>`;
  return `<title>Stock</title><h1>Stock</h1><table id="grid" style="table-layout: fixed; width: 800px">
    <tr><th>Pick<th>Name<th>Count<th>More<th>Action
    ${numbered(rows, row)}</table><p>End of the stock list</p>`;
}

/** Every third frame is from another site, and so in another process. */
function framesPages(): Pages {
  const frame = (number: number) =>
    `<iframe title="Panel ${number}" src="${number % 3 ? "" : "{{other}}"}/panel/${number}"></iframe>`;
  const pages: Pages = { "/": `<title>Panels</title><h1>Panels</h1>${numbered(30, frame)}` };
  for (let number = 1; number <= 30; number++) {
    pages[`/panel/${number}`] = `<h2>Panel ${number} summary</h2><input aria-label="Note"><button>Send</button>`;
  }
  return pages;
}

/** Serves pages by path, as the tests do. */
export async function startPages(pages: Pages): Promise<Site> {
  let stop = (): void => {};
  const { url } = await serve({ after: (close) => (stop = close) }, pages);
  return { url: `${url}/`, stop };
}

function startGitManual(file: string): Promise<Site> {
  const path = join(GIT_DOCS, file);
  if (!existsSync(path)) installDebianPackages("git-doc");
  const html = readFileSync(path);
  return startPages({ "/": (_, response) => response.writeHead(200, { "content-type": "text/html" }).end(html) });
}

async function startIssueList(): Promise<Site> {
  provideGitea();
  const { url, user, api, stop } = await startGitea();
  try {
    const post = (path: string, body: object) => api(path, { method: "POST", body });
    await post("/user/repos", { name: "boat", auto_init: true });
    for (let number = 1; number <= 20; number++) await post(`/repos/${user}/boat/issues`, { title: `Leak ${number}` });
  } catch (error) {
    await stop();
    throw error;
  }
  return { url: `${url}/${user}/boat/issues`, stop };
}

export const PAGES: Record<PageName, PageKind> = {
  "git-init": { start: () => startGitManual("git-init.html"), text: "empty Git repository", lastText: "Last updated" },
  "git-config": {
    start: () => startGitManual("git-config.html"),
    text: "Get and set",
    lastText: "Last updated",
    without: ["screenshot-full"],
  },
  gitea: { start: startIssueList, text: "Leak 20", lastText: "Powered by Gitea" },
  "node-red": {
    start: () => startNodeRed().then(({ url, stop }) => ({ url: `${url}/`, stop })),
    text: "inject",
    lastText: "read file",
    ready: `document.querySelector(".red-ui-tab") && !document.querySelector("#red-ui-loading-progress").offsetHeight`,
    without: ["scroll", "screenshot-full"],
    costly: ["reload"],
  },
  grid: {
    start: () => startPages({ "/": gridPage(10_000) }),
    text: "Item 1",
    lastText: "End of the stock list",
    table: "#grid",
    without: ["screenshot-full", "pdf"],
    costly: ["reload", "back"],
  },
  frames: { start: () => startPages(framesPages()), text: "Panels", lastText: "Panel 30 summary" },
};

/** What commands need beside the page: somewhere else to be, and something to fetch. */
export async function startHelperSite(): Promise<Site> {
  const send =
    (headers: OutgoingHttpHeaders, body: string): RequestListener =>
    (_, response) =>
      response.writeHead(200, headers).end(body);
  const { url, stop } = await startPages({
    "/elsewhere": "<title>Elsewhere</title><h1>Another page</h1>",
    "/data": send({ "access-control-allow-origin": "*" }, "from the server"),
    "/report.csv": send({ "content-type": "text/csv", "content-disposition": "attachment" }, "name,count\nrope,3\n"),
  });
  return { url: new URL(url).origin, stop };
}
