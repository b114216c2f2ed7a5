import { tillerError } from "../../base/errors.ts";
import { unlessAborted, within } from "../../base/time.ts";
import { showUrl } from "../happenings.ts";
import type { Outcome } from "../settle/observe.ts";
import type { Tab } from "../tab.ts";
import { type Turn, unlessGone } from "../turn.ts";

/** A page that does not answer within this is stuck in a script, and would never let go of its tab. */
const PULSE_MS = 1000;

const NETWORK_ERRORS: [pattern: RegExp, goal: string][] = [
  [/CONNECTION_REFUSED/, "Nothing is listening there; start the server, or check the port"],
  [/NAME_NOT_RESOLVED/, "Check the host name and the network"],
  [/SSL_PROTOCOL/, "If the server speaks plain HTTP, write http:// in front"],
  [/CERT_/, "The site's certificate is not trusted; check the address"],
  [/AUTH_CREDENTIALS/, "The site wants HTTP authentication; give it with http-auth"],
  [/UNSAFE_PORT/, "Browsers refuse this port; serve on another"],
  [/BLOCKED_BY_CLIENT/, "The URL cage, the file rules or a route stops it, or an address that it redirects to"],
  [/EMPTY_RESPONSE/, "Check that the server is running, and on that port"],
  [/FILE_NOT_FOUND/, "Check the path"],
  [/ABORTED/, "The server sent no page, or the page refused to be left"],
];

export async function navigate(turn: Turn, url: string): Promise<Outcome> {
  const { tab, operation } = turn;
  if (url.startsWith("file:")) await turn.wait(limitFiles(tab));
  const result = await leave(turn, () => within(operation.deadline - performance.now(), tab.driver.navigate(url)));
  if (!result) {
    await turn.wait(tab.driver.stopLoading());
    const remedy = { goal: "Check the server, or allow longer", command: "open", input: { url, timeout: 60_000 } };
    throw tillerError("timeout", `${showUrl(url)} did not answer in time.`, remedy);
  }
  if (result.isDownload) {
    await turn.until(operation.soon(PULSE_MS), () => tab.hasNews(turn.access));
    return { sure: true };
  }
  // With an error status and no body, the browser shows its own page; the status is reported like any other.
  if (!result.error || result.error.includes("HTTP_RESPONSE_CODE_FAILURE"))
    return { shows: "page", sure: true, asked: url };
  const error = result.error.replace(/^net::/, "");
  await turn.until(operation.soon(PULSE_MS), () => !tab.activity.isLeaving);
  tab.journal.takeNews(tab.url, turn.access);
  operation.inputSent = false;
  const goal = NETWORK_ERRORS.find(([pattern]) => pattern.test(error))?.[1] ?? "Check the address and the server";
  throw tillerError("navigation", `Cannot load ${showUrl(url)}: ${error}.`, { goal });
}

/** Only a local page can ask for local files, so other tabs are spared the cost of interception. */
async function limitFiles(tab: Tab): Promise<void> {
  if (tab.limitsFiles) return;
  await tab.driver.intercept({
    prefix: "file:",
    inherited: true,
    decide: ({ url }) => (tab.initiator?.allowsFile(url) ? undefined : { action: "block" }),
  });
  tab.limitsFiles = true;
}

export async function traverse(turn: Turn, delta: number): Promise<Outcome> {
  if (await leave(turn, () => turn.page.traverse(delta))) return { shows: "page", sure: true };
  turn.operation.inputSent = false;
  const message = `There is no ${delta < 0 ? "earlier" : "later"} page in this tab's history.`;
  throw tillerError("navigation", message, { goal: "Open an address", command: "open", input: { url: "URL" } });
}

export async function reload(turn: Turn): Promise<Outcome> {
  await leave(turn, () => turn.page.reload());
  return { shows: "page", sure: true };
}

/** Frees the tab from whatever holds it, and starts a navigation. */
async function leave<Result>(turn: Turn, start: () => Promise<Result>): Promise<Result> {
  const { tab, operation } = turn;
  // The navigation itself gives a crashed tab a new process.
  if (tab.ended === "crashed") tab.ended = undefined;
  else if (tab.activity.isLeaving) await turn.wait(tab.driver.stopLoading());
  else if (tab.view.main && !tab.view.main.document.gone) {
    const pulse = unlessGone(tab.view.main.document.call("secrets")).then((secrets) => {
      if (secrets) tab.services.secrets.addFromPage(secrets);
      return true;
    });
    if (!(await turn.waitTill(performance.now() + PULSE_MS, pulse))) {
      await unlessAborted(operation.signal, within(PULSE_MS, tab.driver.interruptScript()));
    }
  }
  return turn.send(() => {
    tab.activity.expectNavigation();
    return start();
  });
}
