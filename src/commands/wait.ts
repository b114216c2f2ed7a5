import * as z from "zod";
import { hasCode, tillerError, usageError } from "../base/errors.ts";
import { clip, quote } from "../base/text.ts";
import { fitsPattern } from "../contract/page/modules/pattern.ts";
import { showUrl } from "../tab/happenings.ts";
import { matchesOf } from "../tab/see/locate.ts";
import { type Target as ParsedTarget, parseTarget, spellTarget } from "../tab/see/target.ts";
import { showsText } from "../tab/settle/follow.ts";
import { observe } from "../tab/settle/observe.ts";
import { renderReport } from "../tab/settle/report.ts";
import { settle } from "../tab/settle/settle.ts";
import type { Turn } from "../tab/turn.ts";
import { pageCommand } from "./define.ts";
import { flag, Target } from "./inputs.ts";

const WRITTEN_AS_TARGET =
  /^(@e\d+$|[a-z][\w-]*\s+".*"$|(css|xpath|text|label|testid)=|[#.][a-z_-]|\[|\/\/|[a-z]+[#.[][\w-]+\S*$)/i;

const Input = z.strictObject({
  target: Target.optional(),
  text: z.string().min(1).optional().describe("Until this text is visible."),
  gone: z
    .union([z.string().min(1), z.boolean()])
    .optional()
    .describe("Until this text or target is no longer visible."),
  url: z.string().min(1).optional().describe("Until the address contains this; * stands for anything."),
  idle: flag("Until loading, requests, timers and changes to the page have stopped."),
  fn: z.string().min(1).optional().describe("Until this JavaScript is truthy."),
});

interface Condition {
  holds(isRetry: boolean): Promise<boolean>;
  complaint(): string;
}

export const wait = pageCommand({
  name: "wait",
  summary: "Wait until something is so, and report what changed meanwhile.",
  input: Input,
  positionals: ["target"],
  examples: ["wait --text 'Order placed'", "wait --gone 'Loading…' --timeout 30000", "wait 'button \"Next\"'"],
  readOnly: true,
  skipsFirstLook: true,
  isRecorded: true,
  needs: ({ fn }) => ({ tier: fn ? "act" : "read" }),
  async run(input, { turn, quiet, tabs }) {
    const conditions = conditionsOf(turn, input);
    if (conditions.length === 0) {
      throw usageError("wait needs something to wait for.", {
        goal: "Give a target, or text, gone, url, idle or fn",
        command: "wait",
        input: { text: "Saved" },
      });
    }
    let unmet: Condition | undefined = conditions[0];
    await turn.poll(turn.operation.deadline, async (tries) => {
      for (unmet of conditions) if (!(await unmet.holds(tries > 0))) return undefined;
      unmet = undefined;
      return true;
    });
    if (unmet)
      throw tillerError("timeout", `${unmet.complaint()}.`, {
        goal: "Give a longer timeout, or see what is there",
        command: "snapshot",
      });
    const report = await observe(turn, { quiet }, async () => ({ sure: true }));
    return { ...report, happenings: tabs.takeNews(turn.access) };
  },
  render: renderReport,
});

function conditionsOf(turn: Turn, { target, text, gone, url, idle, fn }: z.output<typeof Input>): Condition[] {
  const seeing = (what: string | ParsedTarget, wanted: boolean): Condition => ({
    holds: async (isRetry) =>
      (await (typeof what === "string" ? showsText(turn, what) : isVisible(turn, what, isRetry || !wanted))) === wanted,
    complaint: () =>
      `${typeof what === "string" ? `The text ${quote(what)}` : spellTarget(what)} did not ${wanted ? "appear" : "go"} in time`,
  });
  const conditions = [target, text].flatMap((what) => (what ? seeing(what, gone !== true) : []));
  if (typeof gone === "string") {
    // "Loading.Please" reads as a selector too, so both readings have to be gone.
    conditions.push(seeing(gone, false), ...(WRITTEN_AS_TARGET.test(gone) ? [seeing(parseTarget(gone), false)] : []));
  }
  if (url) conditions.push(urlCondition(turn, url));
  if (fn) conditions.push(scriptCondition(turn, fn));
  if (idle) conditions.push(idleCondition(turn));
  return conditions;
}

async function isVisible(turn: Turn, target: ParsedTarget, isThorough: boolean): Promise<boolean> {
  await turn.look(isThorough ? "search" : "current");
  if (target.by !== "ref") return (await matchesOf(turn, target, true)).length > 0;
  const record = turn.refs.recordOf(target.ref);
  if (!record)
    return matchesOf(turn, target).then(Boolean, (error) => (hasCode(error, "stale") ? false : Promise.reject(error)));
  if (record.frame.document.gone || !(await turn.call(record.frame, "describe", record.id))) return false;
  const [state] = (await turn.call(record.frame, "property", [record.id], "state")) as { visible: boolean }[];
  return state?.visible ?? false;
}

function urlCondition({ tab }: Turn, wanted: string): Condition {
  return {
    holds: async () => fitsPattern(`*${wanted}*`, tab.url) && !tab.activity.awaitsDocument(0),
    complaint: () => `The address did not come to match ${quote(wanted)} in time; it is ${showUrl(tab.url)}`,
  };
}

function scriptCondition(turn: Turn, source: string): Condition {
  let last = "";
  return {
    async holds() {
      const outcome = await turn.wait((await turn.mainFrame()).document.evaluate(source));
      last =
        "value" in outcome
          ? `gave ${JSON.stringify(outcome.value)}`
          : `threw ${quote(clip(outcome.thrown.split("\n")[0] ?? "", 200))}`;
      if ("thrown" in outcome && outcome.thrown.startsWith("SyntaxError"))
        throw tillerError("script", `The script ${last}.`, { goal: "Correct it" });
      return "value" in outcome && Boolean(outcome.value) && outcome.value !== "NaN";
    },
    complaint: () => `The script did not become true in time; it last ${last}`,
  };
}

/** A request may follow another after work that nothing reports. */
const IDLE_MS = 250;
/** A longer timer is waited for only if an answer has named it. */
const IDLE_TIMER_MS = 1000;

function idleCondition(turn: Turn): Condition {
  const { activity } = turn.tab;
  let unfinished: string[] = [];
  return {
    async holds() {
      const { works = [], ...settled } = await settle(turn, 0, false);
      const hasTimer = works
        .flatMap(({ scheduled }) => scheduled?.timers ?? [])
        .some(({ delay, round }) => delay <= IDLE_TIMER_MS && round === 0);
      const awaitsTimer = hasTimer || performance.now() < activity.namedDueAt;
      unfinished = [...settled.unfinished, ...(awaitsTimer ? ["a timer"] : [])];
      if (unfinished.length > 0) return false;
      const restingSince = performance.now();
      await turn.pause(IDLE_MS);
      ({ unfinished } = await settle(turn, 0, false));
      return unfinished.length === 0 && !activity.requests.hasEndedSince(restingSince);
    },
    complaint: () =>
      `The page did not come to rest in time; still going: ${unfinished.slice(0, 3).join(", ") || "new requests"}`,
  };
}
