import * as z from "zod";
import { clip, quote } from "../../base/text.ts";
import { auditModule, type Finding } from "../../contract/page/modules/audit.ts";
import { VITALS, type Vital, vitalsModule } from "../../contract/page/modules/vitals.ts";
import { first } from "../../debug/budget.ts";
import { nameCulprit } from "../../debug/culprit.ts";
import { showParts, showTime } from "../../debug/units.ts";
import { relativeUrl, showUrl } from "../../tab/happenings.ts";
import type { Frame } from "../../tab/see/frame.ts";
import { locate } from "../../tab/see/locate.ts";
import { type Turn, unlessGone } from "../../tab/turn.ts";
import { pageCommand, toRead } from "../define.ts";
import { flag, Target } from "../inputs.ts";

const IMPACTS: Finding["impact"][] = ["critical", "serious", "moderate", "minor"];
const SHOWN_PER_RULE = 3;
const MAX_PER_RULE = 1000;

type Reported = Omit<Finding, "elements"> & { elements: string[] };

export const audit = pageCommand({
  name: "audit",
  summary: "Check accessibility with axe-core, and the title, metadata and headings.",
  input: z.strictObject({ target: Target.optional(), all: flag("Every element of each finding, with no budget.") }),
  positionals: ["target"],
  examples: ["audit", "audit form --all"],
  readOnly: true,
  limit: 120_000,
  needs: toRead,
  async run({ target, all }, { turn }) {
    const scope = target && (await locate(turn, target));
    const perRule = all ? MAX_PER_RULE : SHOWN_PER_RULE;
    const byRule = new Map<string, Reported>();
    for (const frame of scope ? [scope.frame] : await turn.answeringFrames()) {
      const running = turn.wait(
        frame.document.module(auditModule).run({ isFrame: Boolean(frame.owner), within: scope?.item.id, perRule }),
      );
      for (const { elements, total, ...finding } of (await (frame.owner && !scope ? unlessGone(running) : running)) ??
        []) {
        const reported = byRule.get(finding.rule) ?? { ...finding, total: 0, elements: [] };
        reported.total += total;
        for (const element of elements.slice(0, perRule - reported.elements.length)) {
          reported.elements.push(nameCulprit(turn, frame, element) + (element.detail ? `: ${element.detail}` : ""));
        }
        byRule.set(finding.rule, reported);
      }
    }
    return {
      findings: [...byRule.values()].sort((a, b) => IMPACTS.indexOf(a.impact) - IMPACTS.indexOf(b.impact)),
      all,
    };
  },
  render({ findings, all }) {
    const blocks = findings.map(({ impact, rule, advice, elements, total }) =>
      [
        `${impact} ${rule}: ${advice}`,
        ...elements,
        ...(total > elements.length ? [`… ${total - elements.length} more`] : []),
      ].join("\n "),
    );
    return first(blocks, all).join("\n") || "no findings";
  },
});

export const vitals = pageCommand({
  name: "vitals",
  summary: "Show the page's LCP, CLS, INP, FCP and TTFB so far, each with its cause.",
  input: z.strictObject({}),
  examples: ["vitals"],
  readOnly: true,
  needs: toRead,
  async run(_, { turn }) {
    const main = await turn.mainFrame();
    const measured = await turn.wait(main.document.module(vitalsModule).measure());
    return VITALS.map((name) => {
      const vital = measured.find((one) => one.name === name);
      return { name, value: vital?.value ?? null, rating: vital?.rating, cause: vital && causeOf(turn, main, vital) };
    });
  },
  render: (measured) =>
    measured
      .map(({ name, value, rating, cause }) => {
        if (value === null) return `${name} not measured${name === "INP" ? ": click or type first" : " yet"}`;
        return `${name} ${name === "CLS" ? Number(value.toFixed(3)) : showTime(value)} ${rating}${cause ? `: ${cause}` : ""}`;
      })
      .join("\n"),
});

function causeOf(turn: Turn, main: Frame, { name, element, url, shift, script, parts }: Vital): string {
  const address = (whole: string): string => showUrl(relativeUrl(whole, turn.tab.url), 100);
  const subject = element && nameCulprit(turn, main, element);
  return [
    shift ? `${subject ?? "an element that has gone"} moved ${shift.pixels}px at ${showTime(shift.at)}` : subject,
    shift?.pusher && `probably pushed by ${nameCulprit(turn, main, shift.pusher)}`,
    url && `${name === "FCP" ? "blocked by " : ""}${address(url)}`,
    script?.url &&
      `${showTime(script.milliseconds)} in ${script.name ? `${quote(clip(script.name, 60))} of ` : ""}${address(script.url)}`,
    showParts(parts),
  ]
    .filter(Boolean)
    .join("; ");
}
