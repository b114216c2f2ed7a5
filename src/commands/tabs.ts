import * as z from "zod";
import { refusal, TillerError, tillerError } from "../base/errors.ts";
import { count } from "../base/text.ts";
import type { Answer } from "../contract/socket/messages.ts";
import { webOrigin } from "../policy/hosts.ts";
import { type Heading, renderHeading } from "../tab/see/snapshot.ts";
import type { Tab } from "../tab/tab.ts";
import type { OtherTab } from "../tab/tab-set.ts";
import { toUrl } from "./address.ts";
import { inAnyTab, type SessionContext, sessionCommand } from "./define.ts";

const TabId = z.string().min(1).describe("Such as t2.");
const MAX_LISTED = 40;
const LONG_ENOUGH_TO_OPEN_MS = 60_000;

/** Of a tab that is out of bounds, only the site is told. */
async function headingOf(tab: Tab, { access }: SessionContext): Promise<Heading> {
  if (!access.allowsTab(tab)) return { tab: tab.id, title: "", url: webOrigin(tab.url) ?? `${tab.url.split(":")[0]}:` };
  return { tab: tab.id, title: await tab.driver.title(), url: tab.url };
}

/** Attaches to a tab that the session did not open, once it is known that the caller may see it. */
async function tabNamed(id: string, { tabs, permissions }: SessionContext): Promise<Tab> {
  const other = tabs.other(id);
  if (!other) return tabs.byId(id);
  permissions.requireTab(other);
  return tabs.take(other);
}

async function requireLeaveToClose(
  other: OtherTab,
  force: boolean | undefined,
  context: SessionContext,
): Promise<void> {
  const { id, title, url } = other;
  context.permissions.requireTab(other, "act");
  const notOurs = `${id} was not opened by this session`;
  if (!force)
    throw refusal(`${notOurs}.`, { goal: "Ask the person", command: "tab close", input: { id, force: true } });
  const details = [renderHeading({ tab: id, title, url })];
  const question = "Close a tab that Tiller did not open? What is not saved in it is lost.";
  if ((await context.approve({ question, details, choices: ["once"] })) !== "no") return;
  throw refusal(`${notOurs}, and no person agreed to close it.`, { goal: "Leave it, or ask the person to close it" });
}

interface Listed extends Heading {
  current: boolean;
  onScreen?: boolean;
}

/** Of the tabs that the session did not open, those that the caller may not see are only counted. */
async function listTabs(context: SessionContext): Promise<{ listed: Listed[]; withheld: number }> {
  const { tabs, permissions } = context;
  const own = await Promise.all(
    tabs.all
      .filter(({ id }) => !tabs.other(id))
      .map(async (tab) => ({ ...(await headingOf(tab, context)), current: tab === tabs.current })),
  );
  const others = tabs.others
    .filter((other) => permissions.allowsTab(other))
    .map(({ id, title, url, isOnScreen }) => ({
      tab: id,
      title,
      url,
      current: id === tabs.current?.id,
      onScreen: isOnScreen,
    }));
  return { listed: [...own, ...others], withheld: tabs.others.length - others.length };
}

const renderListed = (tab: Listed): string =>
  [renderHeading(tab), tab.onScreen && "on screen", tab.current && "current"].filter(Boolean).join(" ");

/** Carries another command's answer as this one's own. */
async function relay({ step, notify }: SessionContext, command: string, input: object): Promise<Answer> {
  const answer = await step(command, input);
  notify(...answer.notices);
  return answer;
}

interface Shown extends Heading {
  /** The page as `snapshot` or `open` shows it. */
  text: string;
}

export const tabs = [
  sessionCommand({
    name: "tabs",
    summary: "List this session's tabs, and those of a browser that it is attached to.",
    input: z.strictObject({
      filter: z.string().min(1).optional().describe("Only tabs with this in their title or address."),
      all: z.boolean().optional().describe(`More than ${MAX_LISTED}.`),
    }),
    positionals: ["filter"],
    examples: ["tabs", "tabs github"],
    readOnly: true,
    uses: "tab list",
    needs: inAnyTab("read"),
    async run({ filter = "", all }, context) {
      const { listed, withheld } = await listTabs(context);
      const matching = listed.filter(({ title, url }) =>
        `${title} ${url}`.toLowerCase().includes(filter.toLowerCase()),
      );
      const shown = matching.filter((tab, index) => all || index < MAX_LISTED || tab.current || tab.onScreen);
      if (withheld > 0) context.notify(`! not listed: ${count(withheld, "tab")} that this agent may not see`);
      if (shown.length < matching.length) {
        const rest = `${context.spell("tabs", { filter: "TEXT" })} or ${context.spell("tabs", { all: true })}`;
        context.notify(`${shown.length} of ${matching.length} tabs; for the rest: ${rest}`);
      }
      return shown;
    },
    render: (list) => list.map(renderListed).join("\n") || "no tabs",
  }),
  sessionCommand({
    name: "tab",
    summary: "Switch to a tab and show it.",
    input: z.strictObject({ id: TabId }),
    positionals: ["id"],
    examples: ["tab t2"],
    limit: LONG_ENOUGH_TO_OPEN_MS,
    uses: "tab list",
    needs: inAnyTab("read"),
    async run({ id }, context): Promise<Shown> {
      const tab = context.tabs.select(await tabNamed(id, context));
      // The switch stands even if the page is blocked or stuck.
      const answer = await relay(context, "snapshot", { quiet: context.quiet });
      const heading = await headingOf(tab, context);
      return { ...heading, text: answer.ok ? answer.text : `${renderHeading(heading)}\n! ${answer.error.message}` };
    },
    render: ({ text }) => text,
    shows: () => ({}),
  }),
  sessionCommand({
    name: "tab new",
    summary: "Open a new tab and switch to it.",
    input: z.strictObject({ url: z.string().min(1).optional() }),
    positionals: ["url"],
    examples: ["tab new example.com"],
    limit: LONG_ENOUGH_TO_OPEN_MS,
    uses: "tab list",
    needs: ({ url }, { cwd }) => ({ tier: "act", url: url && toUrl(url, cwd), anyTab: true }),
    async run({ url }, context): Promise<Shown> {
      const { tabs, quiet, operation } = context;
      const tab = tabs.select(await tabs.open());
      const answer =
        url === undefined ? undefined : await relay(context, "open", { url, quiet, timeout: operation.timeout });
      if (answer?.ok === false) {
        await tabs.close(tab);
        throw new TillerError(answer.error);
      }
      const heading = await headingOf(tab, context);
      return { ...heading, text: answer?.text ?? renderHeading(heading) };
    },
    render: ({ text }) => text,
    shows: () => ({}),
  }),
  sessionCommand({
    name: "tab close",
    summary: "Close a tab, by default the current one.",
    input: z.strictObject({
      id: TabId.optional(),
      force: z.boolean().optional().describe("Also a tab that this session did not open; a person is asked."),
    }),
    positionals: ["id"],
    examples: ["tab close", "tab close t3"],
    uses: "tab list",
    needs: inAnyTab("act"),
    async run({ id, force }, context) {
      const { tabs, permissions } = context;
      const other = tabs.other(id ?? tabs.requireCurrent().id);
      if (other) await requireLeaveToClose(other, force, context);
      const tab = id === undefined ? tabs.requireCurrent() : await tabNamed(id, context);
      if (permissions.situation.browser === "person's") permissions.requireHost(tab.url, `${tab.id} is on`, "act");
      if (!(await tabs.close(tab))) {
        const message = `The browser did not close ${tab.id}, and this session has let go of it.`;
        throw tillerError("no-effect", message, { goal: "Ask the person to close it" });
      }
      return { closed: tab.id, current: tabs.current && (await headingOf(tabs.current, context)) };
    },
    render: ({ closed, current }) => `closed ${closed}${current ? `; now on ${renderHeading(current)}` : ""}`,
  }),
];
