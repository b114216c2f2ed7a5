// /browser
import { readSessionRecord } from "../../base/session-record.ts";
import { clip, count } from "../../base/text.ts";
import { endpointKindOfDaemon } from "../../contract/socket/control.ts";
import type { SessionSummary } from "../../contract/socket/messages.ts";
import { describeGrant } from "../../policy/grants.ts";
import type { Item, Menu } from "./menu.ts";

const KINDS = {
  own: "This conversation's session",
  persistent: "A named session, which keeps its logins",
  fresh: "A throw-away session",
  running: "Your running Chrome, for this conversation",
};
const TIERS = {
  read: "read: look only",
  act: "act: also click, type and navigate",
  full: "full: also files, cookies and storage",
};
const REACH = { own: "Only in Tiller's own browser", all: "In my own browser too" };

export async function manageBrowser(menu: Menu): Promise<void> {
  const sessions = (await menu.read("sessions")) ?? [];
  const rows = sessions.map((session): Item => {
    const { name, mode, tabs, url } = session;
    const whose = name === menu.client.session ? `${name} (this conversation)` : name;
    const facts = [whose, mode, count(tabs, "tab"), url && clip(url, 50)];
    return [facts.filter(Boolean).join(" · "), () => useSession(menu, session)];
  });
  await menu.choose("Browser", [
    ...rows,
    ["Open a session", () => openSession(menu)],
    ["Open the live view", () => menu.run("view", {})],
    ["Choose the default browser", () => chooseBrowser(menu)],
    ["Edit grants", () => editGrants(menu)],
  ]);
}

async function useSession(menu: Menu, { name: session, mode }: SessionSummary): Promise<void> {
  const rename = async (): Promise<void> => {
    const to = await menu.ask(`New name of ${session}`);
    if (to) await menu.run("sessions rename", { from: session, to });
  };
  const daemon = readSessionRecord(menu.client.home, session)?.daemon ?? "";
  const isAttached = mode === "existing" || endpointKindOfDaemon(daemon) !== undefined;
  await menu.choose(`Session ${session}`, [
    ["Show", () => menu.run("sessions show", { name: session })],
    [session === menu.client.session ? "Rename, which takes it from this conversation" : "Rename", rename],
    [isAttached ? "Detach, and leave the browser open" : "Close", () => menu.run("close", {}, { session })],
  ]);
}

async function openSession(menu: Menu): Promise<void> {
  const kind = await menu.pick("Open", KINDS);
  if (!kind) return;
  if (kind === "running") return menu.run("attach", { running: true });
  const session = kind === "own" ? menu.client.session : await menu.ask("Name of the session");
  const url = session ? await menu.ask("Address (empty for a blank tab)") : undefined;
  if (url === undefined) return;
  await menu.run(
    "tab new",
    { url: url || undefined, quiet: true },
    { session, mode: kind === "own" ? undefined : kind },
  );
}

async function chooseBrowser(menu: Menu): Promise<void> {
  const found = (await menu.read("browsers")) ?? [];
  // The entry `executablePath` stands for a path that was given outright, and is no name to choose.
  const named = found.filter(({ name }) => name !== "executablePath");
  if (named.length === 0) return menu.tell("No browser was found; tiller install fetches one.", true);
  await menu.choose(
    "Default browser, for those that start from now on",
    named.map(({ name, executable, chosen }) => [
      `${name} · ${executable}${chosen ? " (in use)" : ""}`,
      () => menu.run("config set", { key: "defaultBrowser", value: name }),
    ]),
  );
}

async function editGrants(menu: Menu): Promise<void> {
  const stored = await menu.read("grants");
  if (!stored) return;
  const agents = new Set([stored.caller, ...[...stored.grants, ...stored.approvals].map(({ agent }) => agent)]);
  const rows = [...agents].map((agent): Item => {
    const grant = stored.grants.find((one) => one.agent === agent);
    const always = stored.approvals.filter((one) => one.agent === agent).length;
    const actions = (): Promise<unknown> =>
      menu.choose(`Grant of ${agent}`, [
        ["Change", () => setGrant(menu, agent, grant?.hosts)],
        grant && ["Remove", () => menu.run("grants remove", { agent })],
        always > 0 && [
          `Forget ${count(always, "standing approval")}`,
          () => menu.run("grants remove", { agent, approvals: true }),
        ],
      ]);
    return [`${agent} · ${grant ? describeGrant(grant) : "no grant of its own"}`, actions];
  });
  const another = async (): Promise<void> => {
    const agent = await menu.ask("Name of the agent, or * for all");
    if (agent) await setGrant(menu, agent);
  };
  await menu.choose("Grants", [...rows, ["Another agent", another]]);
}

async function setGrant(menu: Menu, agent: string, now = ["*"]): Promise<void> {
  const tier = await menu.pick(`Tier of ${agent}`, TIERS);
  const hosts = tier && (await menu.ask(`Hosts, such as localhost:3000 *.example.com (empty for ${now.join(" ")})`));
  const reach = hosts === undefined ? undefined : await menu.pick("Where it holds", REACH);
  if (reach) await menu.run("grants set", { agent, tier, hosts: hosts ? [hosts] : now, ownOnly: reach === "own" });
}
