import { isAbsolute, relative } from "node:path";
import * as z from "zod";
import { clip, quote } from "../../base/text.ts";
import type { Box } from "../../contract/page/api.ts";
import { first } from "../../debug/budget.ts";
import { inspectorOf } from "../../debug/inspector.ts";
import { type Contender, winnersOf } from "../../debug/looks/cascade.ts";
import { Sources, showPlace } from "../../debug/sources.ts";
import { locate } from "../../tab/see/locate.ts";
import { type PageContext, pageCommand, toRead } from "../define.ts";
import { flag, Target } from "../inputs.ts";
import { splitCommas } from "./shared.ts";

const BUDGET_TOKENS = 1200;
/** Further into a line than this, the line alone does not find it. */
const MINIFIED_COLUMN = 200;
const SIDES = ["top", "right", "bottom", "left"];

interface Shown {
  declaration: string;
  selector: string;
  source: string;
  inherited: boolean;
}

export const css = pageCommand({
  name: "css",
  summary:
    "Show an element's box and the declarations that style it, with their files and lines and what they overrode.",
  input: z.strictObject({
    target: Target,
    properties: z.array(z.string().min(1)).optional().describe("Only these, with their computed values."),
    all: flag("Include the browser's own styles and inherited variables, and lift the budget."),
  }),
  positionals: ["target", "properties"],
  examples: ["css @e4", "css .card color margin"],
  readOnly: true,
  needs: toRead,
  async run({ target, properties = [], all }, context) {
    const { turn } = context;
    const inspector = inspectorOf(turn.tab, "reading styles");
    const element = await locate(turn, target);
    const { frame, item } = element;
    const { levels, computed } = await turn.wait(inspector.styles(frame.document, item.id));
    const [box] = (await turn.call(frame, "property", [item.id], "box")) as Box[];

    const asked = splitCommas(properties);
    const isAsked = (name: string): boolean => asked.some((one) => name === one || name.startsWith(`${one}-`));
    const isWanted = ({ rule, declaration: { name, longhands }, inherited }: Contender): boolean =>
      asked.length > 0
        ? [name, ...longhands].some(isAsked)
        : all === true || (rule.origin !== "browser" && !(inherited && name.startsWith("--")));
    const show = shower(context);
    const winners = winnersOf(levels, computed).filter(isWanted);
    const invalid = (levels[0] ?? [])
      .flatMap((rule) => rule.declarations.map((declaration) => ({ rule, declaration, inherited: false })))
      // Other browsers' prefixes are there on purpose.
      .filter((one) => !one.declaration.valid && !/^-[a-z]/.test(one.declaration.name) && isWanted(one));
    return {
      element: turn.label(element),
      box: describeBox(box, computed),
      computed: Object.fromEntries(
        Object.entries(computed).filter(
          ([name]) => asked.includes(name) || (isAsked(name) && !/-(block|inline)\b/.test(name)),
        ),
      ),
      winners: await Promise.all(
        winners.map(async (winner) => ({
          ...(await show(winner)),
          overrides: await Promise.all(winner.overrides.filter(isWanted).map(show)),
        })),
      ),
      invalid: await Promise.all(invalid.map(show)),
      all,
    };
  },
  render({ element, box, computed, winners, invalid, all }) {
    const line = ({ declaration, selector, source, inherited }: Shown): string =>
      `${quote(clip(declaration, 200))} ${inherited ? "inherited from" : "in"} ${quote(clip(selector, 120))} ${source}`.trimEnd();
    const blocks = [
      ...Object.entries(computed).map(([name, value]) => `computed ${quote(`${name}: ${clip(value, 200)}`)}`),
      ...invalid.map((one) => `invalid ${line(one)}`),
      ...winners.map((winner) =>
        [line(winner), ...winner.overrides.map((loser) => ` overrides ${line(loser)}`)].join("\n"),
      ),
    ];
    return [`${element} ${box}`, ...first(blocks, all, BUDGET_TOKENS)].join("\n");
  },
});

function shower({ turn: { tab }, caller }: PageContext): (contender: Contender) => Promise<Shown> {
  const sources = new Sources(tab);
  return async ({ rule, declaration: { name, value, important, place }, inherited }) => {
    let source = rule.origin === "browser" ? "(browser)" : "";
    if (place) {
      const { url, line, column } = await sources.through(rule.sourceMapUrl, place);
      const inWorkspace = isAbsolute(url) ? relative(caller.cwd, url) : "..";
      source = showPlace(
        {
          url: inWorkspace.startsWith("..") ? url || "<style>" : inWorkspace,
          line,
          column: column > MINIFIED_COLUMN ? column : undefined,
        },
        tab.url,
      );
    }
    const selector = [
      ...(rule.layer === undefined ? [] : [`@layer ${rule.layer}`]),
      ...rule.conditions,
      rule.selector,
    ].join(" { ");
    return { declaration: `${name}: ${value}${important ? " !important" : ""}`, selector, source, inherited };
  };
}

function describeBox(box: Box | undefined, computed: Record<string, string>): string {
  const edges = ["margin-*", "border-*-width", "padding-*"].flatMap((pattern) => {
    const sizes = SIDES.map((side) => (computed[pattern.replace("*", side)] ?? "0").replace("px", ""));
    const shown = new Set(sizes).size === 1 ? sizes[0] : sizes.join(" ");
    return shown === "0" ? [] : `${pattern.split("-")[0]} ${shown}`;
  });
  const place = box
    ? [`${Math.round(box.width)}x${Math.round(box.height)} at ${Math.round(box.x)},${Math.round(box.y)}`]
    : [];
  const position = computed.position === "static" ? [] : [computed.position];
  return [...place, `display ${computed.display}`, ...position, computed["box-sizing"], ...edges].join(", ");
}
