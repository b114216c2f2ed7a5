// Reads the JSON of Chrome DevTools' Recorder.
import * as z from "zod";
import { type TillerError, tillerError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import type { Locator } from "../contract/page/modules/workflow.ts";
import { Secrets } from "../policy/masking/secrets.ts";
import { compose, type Taken } from "./compose.ts";
import { CUSTOM_STEP } from "./export/recorder.ts";
import { addressPattern, BROWSERS_OWN, MAX_STEPS, Selectors, type Step, StepSchema, type Workflow } from "./format.ts";

/** The Recorder writes passwords down like any other text, so its selectors have to give them away. */
const SECRET_FIELD = /pass(word|wd|code|phrase|wort)|(\b|_)(pass|pwd?|pin|otp|cv[cv])(\b|_)|secret|token|card.?n/i;
const MODIFIER = /^(Control|Alt|Meta|Shift)(Left|Right)?$/;
const BUTTONS: Record<string, string> = { secondary: "right", auxiliary: "middle" };

const FlowStep = z.looseObject({
  type: z.string(),
  target: z
    .string()
    .refine((tab) => tab === "main" || URL.canParse(tab), 'Write "main", or the address of another tab')
    .optional(),
  frame: z.array(z.int().min(0)).optional(),
  selectors: Selectors.min(1).optional(),
  url: z.string().optional(),
  value: z.string().optional(),
  key: z.string().optional(),
  x: z.number().optional(),
  y: z.number().optional(),
  assertedEvents: z.array(z.looseObject({ url: z.string().optional() })).optional(),
});
type FlowStep = z.output<typeof FlowStep>;

export const FlowSchema = z.looseObject({
  title: z.string().optional(),
  steps: z.array(FlowStep).min(1).max(MAX_STEPS),
});

function unreadable(index: number, problem: string): TillerError {
  const message = `Step ${index + 1} of the recording ${problem}.`;
  return tillerError("file", message, { goal: "Correct it, or take it out" });
}

class Importer {
  readonly taken: Taken[] = [];
  readonly warnings: string[] = [];
  readonly #held = new Set<string>();
  readonly #tabs = ["main"];
  readonly #scrolled = new Map<string, [number, number]>();
  #origin = "";

  take(given: FlowStep, index: number): void {
    const { target = "main", assertedEvents, selectors } = given;
    const steps = this.#convert(given, index);
    if (steps.length > 0 && !this.#tabs.includes(target)) this.#tabs.push(target);
    const tab = this.#tabs.indexOf(target) + 1;
    const isSecret = SECRET_FIELD.test(selectors?.flat().join(" ") ?? "");
    for (const step of steps)
      this.taken.push({ step: tab > 1 ? { ...step, tab } : step, origin: this.#origin, isSecret });
    const reached = URL.parse(assertedEvents?.[0]?.url ?? given.url ?? "");
    if (!reached?.protocol.startsWith("http")) return;
    this.#origin = reached.origin;
    this.#scrolled.clear();
    const last = this.taken.at(-1)?.step;
    if (last && last.do !== "open") last.expect = { url: addressPattern(reached.href) };
  }

  #convert(given: FlowStep, index: number): Step[] {
    const { type, selectors, frame } = given;
    const need = <Value>(value: Value | undefined, what: string): Value => {
      if (value === undefined) throw unreadable(index, `has no ${what}`);
      return value;
    };
    const target = (): Locator => ({
      frame: frame?.length ? { url: "*", index: frame } : undefined,
      selectors: need(selectors, "selectors").map((one) => (Array.isArray(one) && one.length === 1 ? one.join() : one)),
    });
    const modifiers = [...this.#held];
    switch (type) {
      case "navigate":
        // A recording that was begun in a new tab starts at the browser's own page.
        if (BROWSERS_OWN.test(given.url ?? "")) break;
        return [{ do: "open", url: need(given.url, "url") }];
      case "click":
      case "doubleClick": {
        const how = { button: BUTTONS[String(given.button)], modifiers: modifiers.length > 0 ? modifiers : undefined };
        return [{ do: type === "click" ? "click" : "dblclick", target: target(), ...how }];
      }
      case "hover":
        return [{ do: "hover", target: target() }];
      case "change": {
        // A word that was typed in parts is changed several times over, after a click into its field.
        const isSameField = ({ step }: Taken): boolean =>
          /^(fill|click)$/.test(step.do) && JSON.stringify(step.target) === JSON.stringify(target());
        while (this.taken.slice(-1).some(isSameField)) this.taken.pop();
        return [{ do: "fill", target: target(), text: need(given.value, "value") }];
      }
      case "keyDown":
      case "keyUp": {
        const key = need(given.key, "key");
        const modifier = MODIFIER.exec(key)?.[1];
        if (modifier) this.#held[type === "keyDown" ? "add" : "delete"](modifier);
        const isTyping =
          this.taken.at(-1)?.step.do === "fill" && key.length === 1 && modifiers.every((one) => one === "Shift");
        if (modifier || type === "keyUp" || isTyping || key === "CapsLock") return [];
        return [{ do: "press", key: [...modifiers, key === " " ? "Space" : key].join("+") }];
      }
      case "scroll":
        return this.#scroll(given, selectors && target());
      case "waitForExpression":
        return [{ do: "wait", fn: need(given.expression, "expression") }];
      case "waitForElement":
        return this.#waitFor(given, need(selectors, "selectors"), index);
      case "customStep": {
        if (given.name !== CUSTOM_STEP) break;
        const own = StepSchema.safeParse(given.parameters);
        if (!own.success) throw unreadable(index, "is not a step of Tiller's");
        return [own.data];
      }
      case "setViewport":
        if (given.isMobile) break;
        return [];
      case "close":
      case "emulateNetworkConditions":
        break;
      default:
        throw unreadable(index, `is of an unknown type, ${quote(type)}`);
    }
    this.warnings.push(`step ${index + 1} of the recording, ${type}, was left out`);
    return [];
  }

  /** The Recorder gives a position, and `scroll` takes a distance. */
  #scroll({ x = 0, y = 0 }: FlowStep, target: Locator | undefined): Step[] {
    const key = JSON.stringify(target) ?? "";
    const [fromX, fromY] = this.#scrolled.get(key) ?? [0, 0];
    this.#scrolled.set(key, [x, y]);
    const moves = [[x - fromX, "left", "right"] as const, [y - fromY, "up", "down"] as const];
    return moves.flatMap(([distance, back, on]) => {
      const amount = Math.round(Math.abs(distance));
      return amount > 0 ? { do: "scroll", target, direction: distance < 0 ? back : on, amount } : [];
    });
  }

  #waitFor(
    { count = 1, visible, properties, attributes }: FlowStep,
    selectors: (string | string[])[],
    index: number,
  ): Step[] {
    const selector = selectors.map((one) => [one].flat().at(-1) ?? "").find((one) => !one.startsWith("aria/"));
    if (properties || attributes || Number(count) > 1 || !selector)
      this.warnings.push(`step ${index + 1} of the recording waits for more than Tiller will check`);
    const gone = visible === false || count === 0 || undefined;
    if (!selector) return [];
    if (selector.startsWith("text/")) return [{ do: "wait", text: selector.slice("text/".length), gone }];
    const target = selector.startsWith("xpath/")
      ? selector.replace("/", "=")
      : `css=${selector.replace(/^pierce\//, "")}`;
    return [{ do: "wait", target, gone }];
  }
}

export function importFlow(
  name: string,
  flow: z.output<typeof FlowSchema>,
): { workflow: Workflow; warnings: string[] } {
  const importer = new Importer();
  for (const [index, step] of flow.steps.entries()) importer.take(step, index);
  const { taken, warnings } = importer;
  const passwords = taken.flatMap(({ step: { text }, isSecret }) =>
    isSecret && typeof text === "string" && text ? text : [],
  );
  // The Recorder also finds a field by the text that is in it.
  const holdsPassword = (selector: string): boolean =>
    selector.startsWith("text/") && passwords.some((password) => password.startsWith(selector.slice("text/".length)));
  for (const { step } of taken) {
    if (typeof step.target !== "object" || step.target.role) continue;
    const kept = step.target.selectors?.filter((selector) => ![selector].flat().some(holdsPassword));
    if (kept?.length) step.target.selectors = kept;
  }
  const known = new Secrets();
  for (const password of passwords) known.addValue(password);
  return { workflow: { ...compose(name, taken, known), description: flow.title }, warnings };
}
