// What the two script exports share. Every value reaches the code as a JSON string, and so stays text.
import { type TillerError, tillerError } from "../../base/errors.ts";
import { harmless } from "../../base/text.ts";
import type { Locator } from "../../contract/page/modules/workflow.ts";
import { parseChord } from "../../tab/act/keyboard.ts";
import { parsePoint, parseTarget } from "../../tab/see/target.ts";
import { describeStep, type Step, type Workflow } from "../format.ts";
import { splitTemplate } from "../parameters.ts";

export interface Exported {
  text: string;
  warnings: string[];
}

/** About as far as `scroll` goes when it is given no amount. */
const SCREEN_PIXELS = 600;
const FAR = 1_000_000;

export const literal = (value: unknown): string => harmless(JSON.stringify(value));
export const pageOf = ({ tab = 1 }: Step): string => (tab === 1 ? "page" : `page${tab}`);
const variableFor = (kind: string, name: string): string => `TILLER_${kind}_${name.toUpperCase().replace(/\W/g, "_")}`;

/** The keys of a chord, the held ones first. */
export const keysOf = (chord: unknown): string[] =>
  parseChord(String(chord)).flatMap(({ type, key }) => (type === "down" ? key.key : []));

export function scrollOf({ direction, amount }: Step): [x: number, y: number] {
  const size = direction === "top" || direction === "bottom" ? FAR : Number(amount ?? SCREEN_PIXELS);
  const signed = /^(up|left|top)$/.test(String(direction)) ? -size : size;
  return direction === "left" || direction === "right" ? [signed, 0] : [0, signed];
}

export const pointOf = (text: unknown) => (typeof text === "string" ? parsePoint(text) : undefined);

/** A target in Tiller's own syntax becomes a selector too. Nothing for a point. */
export function selectorsOf(target: string | Locator): string[][] {
  if (typeof target === "object") {
    const { selectors, role, name = "" } = target;
    return (selectors ?? [`aria/${name}[role="${role}"]`]).map((selector) => [selector].flat());
  }
  const parsed = parseTarget(target);
  if (parsed.by === "ref" || parsed.by === "point") return [];
  if (parsed.by === "role") return [[`aria/${parsed.name}[role="${parsed.role.replace(/^h\d$/, "heading")}"]`]];
  const prefixes = { css: "", xpath: "xpath/", text: "text/", label: "aria/" };
  const { by, value } = parsed;
  return [[by === "testid" ? `[data-testid=${JSON.stringify(value)}]` : prefixes[by] + value]];
}

/** What differs between the tools. Undefined is for a step that the tool has no way to do. */
export interface Dialect {
  step(step: Step, code: Code): string[] | undefined;
  waitForText(page: string, text: string): string;
  newTab: string;
  popup(page: string): string;
}

export class Code {
  readonly #workflow: Workflow;

  constructor(workflow: Workflow) {
    this.#workflow = workflow;
  }

  /** An expression for a text that may hold parameters. */
  text(value: unknown): string {
    const pieces = splitTemplate(String(value), Object.keys(this.#workflow.parameters));
    const terms = pieces.flatMap((piece, index) => {
      if (index % 2) return /^\d/.test(piece) ? `values[${literal(piece)}]` : `values.${piece}`;
      return piece ? literal(piece) : [];
    });
    return terms.join(" + ") || '""';
  }

  list(values: unknown): string {
    return `[${[values]
      .flat()
      .map((value) => this.text(value))
      .join(", ")}]`;
  }

  typed({ secret, text = "" }: Step): string {
    return secret ? `setting(${literal(variableFor("SECRET", String(secret)))})` : this.text(text);
  }

  /** The page or the frame that holds the target. */
  scope(step: Step, target: Step["target"]): string {
    const frame = typeof target === "object" ? target.frame : undefined;
    return frame ? `(await frameAt(${pageOf(step)}, ${this.text(frame.url)}))` : pageOf(step);
  }

  /** What goes above the steps: the values, and those helpers that the steps use. */
  preamble(body: string[], helpers: Record<string, string>): string[] {
    const values = Object.entries(this.#workflow.parameters).map(([name, value]) => {
      const usual = value === null ? "" : `, ${literal(value)}`;
      return `  ${/^\d/.test(name) ? literal(name) : name}: setting(${literal(variableFor("SET", name))}${usual}),`;
    });
    const declared = values.length > 0 ? [["const values = {", ...values, "};"].join("\n")] : [];
    const used: string[] = [];
    for (const [name, source] of Object.entries({ ...helpers, ...HELPERS }))
      if ([...body, ...declared, ...used].some((line) => line.includes(`${name}(`))) used.push(source);
    return [...used, ...declared].flatMap((block) => [block, ""]);
  }

  body(dialect: Dialect): string[] {
    const { steps } = this.#workflow;
    const opened = new Set(["page"]);
    const lines: string[] = [];
    let lastAction = 0;
    steps.forEach((step, index) => {
      const page = pageOf(step);
      if (!opened.has(page) && step.do === "open") lines.push(`const ${page} = await ${dialect.newTab};`);
      else if (!opened.has(page)) {
        lines.splice(lastAction, 0, `const ${page}Opens = ${dialect.popup(pageOf(steps[index - 1] ?? { do: "" }))};`);
        lines.push(`const ${page} = await ${page}Opens;`);
      }
      opened.add(page);
      if (step.do === "dialog") {
        // The step that opens a dialog does not end until it is answered.
        const reply =
          step.answer === "accept" ? `accept(${step.text || step.secret ? this.typed(step) : ""})` : "dismiss()";
        lines.splice(lastAction++, 0, `answerDialog(${page}, (dialog) => dialog.${reply});`);
      } else {
        const written = this.#shared(step, dialect) ?? dialect.step(step, this);
        if (!written) throw cannotExport(step, index);
        lastAction = lines.length;
        lines.push(...written);
      }
      const { url, text } = step.expect ?? {};
      if (url) lines.push(`await until(() => fits(${page}.url(), ${this.text(url)}));`);
      for (const awaited of [step.until, text]) if (awaited) lines.push(dialect.waitForText(page, this.text(awaited)));
    });
    return lines;
  }

  /** What both tools spell alike. */
  #shared(step: Step, dialect: Dialect): string[] | undefined {
    const page = pageOf(step);
    const point = pointOf(step.target ?? step.point);
    const at = point && `${point.x}, ${point.y}`;
    const button = `{ button: ${literal(step.button ?? "left")} }`;
    switch (step.do) {
      case "open":
        return [`await ${page}.goto(${this.text(addressOf(String(step.url)))});`];
      case "back":
        return [`await ${page}.goBack();`];
      case "forward":
        return [`await ${page}.goForward();`];
      case "reload":
        return [`await ${page}.reload();`];
      case "type":
        return [`await ${page}.keyboard.type(${this.text(step.text)});`];
      case "eval":
        return [`await ${page}.evaluate(${this.text(step.expression)});`];
      case "click":
        return at ? [`await ${page}.mouse.click(${at}, ${button});`] : undefined;
      case "mouse":
        if (step.action === "wheel") return undefined;
        return [
          ...(at ? [`await ${page}.mouse.move(${at});`] : []),
          ...(step.action === "move"
            ? []
            : [`await ${page}.mouse.${step.action === "up" ? "up" : "down"}(${button});`]),
        ];
      case "scroll":
        return step.target ? undefined : [`await ${page}.evaluate(() => scrollBy(${scrollOf(step).join(", ")}));`];
      case "wait":
        if (step.target || step.gone || step.idle) return undefined;
        return [
          ...(step.text ? [dialect.waitForText(page, this.text(step.text))] : []),
          ...(step.url ? [`await until(() => fits(${page}.url(), "*" + ${this.text(step.url)} + "*"));`] : []),
          ...(step.fn ? [`await ${page}.waitForFunction(${this.text(step.fn)});`] : []),
        ];
      default:
        return undefined;
    }
  }
}

/** Other tools want a whole address. */
export function addressOf(url: string): string {
  if (/^(\{\{|\.\/|[a-z][a-z\d+.-]*:(?!\d))/i.test(url)) return url;
  return `${/^([^./]*|[\d.]+)(:\d+)?(\/|$)/.test(url) ? "http" : "https"}://${url}`;
}

function cannotExport(step: Step, index: number): TillerError {
  const message = `Step ${index + 1}, ${describeStep(step)}, has no counterpart in that tool.`;
  return tillerError("unsupported", message, { goal: "Export a copy without that step" });
}

export function secretWarnings({ steps }: Workflow): string[] {
  const names = new Set(steps.flatMap(({ secret }) => (typeof secret === "string" ? secret : [])));
  return [...names].map((name) => `it reads the secret ${name} from ${variableFor("SECRET", name)}`);
}

/** Each comes before those that it uses. */
const HELPERS = {
  frameAt: `function frameAt(page, path) {
  return until(() => page.frames().find((frame) => frame.parentFrame() && fits(frame.url(), path)));
}`,
  fits: String.raw`function fits(url, pattern) {
  const { pathname, hash } = new URL(url || "about:blank");
  const pieces = pattern.split("*").map((piece) => piece.replace(/[^\w\s]/g, "\\$&"));
  return [url, pathname, pathname + hash.split("?")[0]].some((text) => new RegExp("^" + pieces.join(".*") + "$").test(text));
}`,
  until: `async function until(look) {
  for (const end = Date.now() + 30_000; Date.now() < end; await new Promise((go) => setTimeout(go, 20))) {
    const found = look();
    if (found) return found;
  }
  throw new Error("Timed out: " + look);
}`,
  answerDialog: `const replies = new Map();
function answerDialog(page, reply) {
  if (!replies.has(page)) page.on("dialog", (dialog) => replies.get(page).shift()?.(dialog) ?? dialog.dismiss());
  replies.set(page, [...(replies.get(page) ?? []), reply]);
}`,
  setting: `function setting(name, usual) {
  const value = process.env[name] ?? usual;
  if (value === undefined) throw new Error("Set " + name);
  return value;
}`,
};
