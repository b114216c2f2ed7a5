// Many sessions at once: a long mixed run, and their memory beside agent-browser's.
import { setTimeout as delay } from "node:timers/promises";
import { agentBrowserCli } from "../tools/agent-browser.ts";
import { megabytesIn, megabytesOf } from "./memory.ts";
import { assertShows, BUTTON_NAME, STATUS_SELECTOR, startSite, statusAfter } from "./pages.ts";
import { createScratch } from "./scratch.ts";
import { daemonPid, tillerCli, tillerLibrary, tillerPlace } from "./tiller.ts";

export const ENDURANCE_ROW = "endurance";

const SESSIONS = Array.from({ length: 8 }, (_, index) => `s${index}`);
const COMMANDS = 5000;
const STAGES = 5;
/** Browsers start helpers and free memory for a while after a load. */
const REST_MS = 5000;

type Step = [command: string, input: object, shown: string];

function round(url: string, word: string): Step[] {
  const button = `button "${BUTTON_NAME}"`;
  const steps = [1, 2, 3].flatMap((clicks): Step[] => [
    ["click", { target: button }, statusAfter(clicks)],
    ["get", { what: "text", target: STATUS_SELECTOR }, statusAfter(clicks)],
    ["fill", { target: "div.related:not(div.related ~ *) [name=q]", text: word + clicks }, word + clicks],
    ["find", { text: "Contributors" }, "Contributors"],
    ["snapshot", {}, BUTTON_NAME],
    ["eval", { expression: "document.title" }, "About"],
    ["read", {}, "reStructuredText"],
  ]);
  return [
    ["open", { url }, BUTTON_NAME],
    ...steps,
    ["network", {}, url],
    ["tabs", {}, url],
    ["screenshot", { path: `${word}.png` }, ".png"],
  ];
}

async function measureTiller(url: string) {
  using scratch = createScratch();
  const place = tillerPlace(scratch);
  const clients = SESSIONS.map((session) => ({ session, ...tillerLibrary(place, session) }));
  try {
    for (const client of clients) await client.call("open", { url });
    await delay(REST_MS);
    const atRest = megabytesIn(scratch);
    const daemon = daemonPid(scratch);
    const stages: Record<"daemon" | "all", number>[] = [];
    const errors: string[] = [];
    const runStage = async (client: (typeof clients)[number]) => {
      const steps = round(url, client.session);
      for (let done = 0; done < COMMANDS / STAGES / SESSIONS.length; done++) {
        const [command, input, expected] = steps[done % steps.length] as Step;
        await client
          .call(command, input)
          .then((text) => assertShows(text, expected))
          .catch((error) => errors.push(`${command}: ${error.message}`));
      }
    };
    for (let stage = 1; stage <= STAGES; stage++) {
      console.error(`endurance: stage ${stage} of ${STAGES}`);
      await Promise.all(clients.map(runStage));
      stages.push({ daemon: megabytesOf(daemon), all: megabytesIn(scratch) });
    }
    return { atRest, stages, errors };
  } finally {
    await tillerCli(place)("daemon", "stop");
  }
}

async function measureAgentBrowser(url: string): Promise<number> {
  using scratch = createScratch();
  const run = agentBrowserCli(scratch);
  try {
    for (const session of SESSIONS) await run("--session", session, "batch", `open ${url}`, "snapshot");
    await delay(REST_MS);
    return megabytesIn(scratch);
  } finally {
    await Promise.allSettled(SESSIONS.map((session) => run("--session", session, "close")));
    await delay(1000);
  }
}

export async function enduranceReport(): Promise<string> {
  if (process.platform !== "linux")
    return "Endurance is measured only on Linux, where /proc gives each process's share of memory.";
  const site = await startSite();
  try {
    const peer = await measureAgentBrowser(site.urlOf("about"));
    const { atRest, stages, errors } = await measureTiller(site.urlOf("about"));
    const series = (key: "daemon" | "all") => stages.map((stage) => Math.round(stage[key])).join(", ");
    return [
      `| ${SESSIONS.length} fresh sessions | Result |`,
      "|---|---|",
      `| Memory with one page each, MB | Tiller ${Math.round(atRest)}, agent-browser ${Math.round(peer)}: ${(atRest / peer).toFixed(2)} of it (goal 0.50) |`,
      `| Errors and wrong answers in ${COMMANDS} mixed commands | ${errors.length} |`,
      `| Daemon after each ${COMMANDS / STAGES} commands, MB | ${series("daemon")} |`,
      `| Daemon and browser, MB | ${series("all")} |`,
      ...[...new Set(errors)].slice(0, 5).map((error) => `\n${error}`),
    ].join("\n");
  } finally {
    await site.stop();
  }
}
