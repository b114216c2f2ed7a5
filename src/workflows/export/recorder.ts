// The JSON of Chrome DevTools' Recorder, which @puppeteer/replay also runs.
import { describeStep, type Step, type Workflow } from "../format.ts";
import { withValues } from "../parameters.ts";
import { addressOf, type Exported, keysOf, pointOf, scrollOf, selectorsOf } from "./code.ts";

/** The name of the custom step that carries what the Recorder has no step for, so that an import gets it back. */
export const CUSTOM_STEP = "tiller";
/** The Recorder has no word for an element's middle. */
const NEAR_CORNER = { x: 5, y: 5 };
const BUTTONS: Record<string, string> = { right: "secondary", middle: "auxiliary" };

const pressing = (keys: string[], between: object[] = []): object[] => [
  ...keys.map((key) => ({ type: "keyDown", key })),
  ...between,
  ...keys.toReversed().map((key) => ({ type: "keyUp", key })),
];

/** `scrolled` holds where each scroller has come to, because the Recorder takes a position and not a distance. */
function stepsFor(step: Step, scrolled: Map<string, number[]>): object[] | undefined {
  const { target } = step;
  const selectors = target ? selectorsOf(target) : [];
  const on = { selectors, frame: typeof target === "object" ? target.frame?.index : undefined };
  if ((target && selectors.length === 0) || (step.tab ?? 1) > 1) return undefined;
  switch (step.do) {
    case "open": {
      const url = addressOf(String(step.url));
      return [{ type: "navigate", url, assertedEvents: [{ type: "navigation", url }] }];
    }
    case "click":
    case "dblclick":
    case "check":
    case "uncheck": {
      const { x, y } = pointOf(step.offset) ?? NEAR_CORNER;
      const type = step.do === "dblclick" ? "doubleClick" : "click";
      const click = { type, ...on, offsetX: x, offsetY: y, button: BUTTONS[String(step.button)] };
      return pressing([step.modifiers ?? []].flat().map(String), [click]);
    }
    case "hover":
      return [{ type: "hover", ...on }];
    case "fill":
      if (step.secret) return undefined;
      return [{ type: "change", ...on, value: step.text }, ...(step.submit ? pressing(["Enter"]) : [])];
    case "select": {
      // The Recorder chooses by value, and only from a native list.
      const [label, ...more] = [step.options].flat().map(String);
      if (typeof target !== "object" || target.tag !== "select" || more.length > 0) return undefined;
      return [{ type: "change", ...on, value: target.chosen?.[0] === label ? target.chosen?.[1] : label }];
    }
    case "press":
      return pressing(keysOf(step.key));
    case "scroll": {
      const scroller = JSON.stringify(selectors);
      const position = scrollOf(step).map((by, axis) => Math.max((scrolled.get(scroller)?.[axis] ?? 0) + by, 0));
      scrolled.set(scroller, position);
      const [x, y] = position;
      return [{ type: "scroll", ...(target ? on : {}), x, y }];
    }
    case "wait":
      if (step.fn) return [{ type: "waitForExpression", expression: step.fn }];
      return target && !step.gone ? [{ type: "waitForElement", ...on }] : step.text && !step.gone ? [] : undefined;
    default:
      return undefined;
  }
}

export function recorderFlow(title: string, workflow: Workflow): Exported {
  const values = new Map(Object.entries(workflow.parameters).map(([name, value]) => [name, value ?? ""]));
  const warnings: string[] = [];
  const scrolled = new Map<string, number[]>();
  const steps = workflow.steps.flatMap((written, index) => {
    const step = withValues(written, values);
    const made = stepsFor(step, scrolled);
    if (step.expect?.url || /^(open|back|forward)$/.test(step.do)) scrolled.clear();
    if (!made) {
      warnings.push(`the Recorder will skip step ${index + 1}, which it cannot do: ${describeStep(step)}`);
      return { type: "customStep", name: CUSTOM_STEP, parameters: step };
    }
    const texts = [step.until, step.expect?.text, step.do === "wait" && step.text].filter(Boolean);
    const frame = typeof step.target === "object" ? step.target.frame?.index : undefined;
    return [...made, ...texts.map((text) => ({ type: "waitForElement", selectors: [[`text/${text}`]], frame }))];
  });
  const viewport = {
    width: 1280,
    height: 720,
    deviceScaleFactor: 1,
    isMobile: false,
    hasTouch: false,
    isLandscape: false,
  };
  const flow = { title, steps: [{ type: "setViewport", ...viewport }, ...steps] };
  return { text: `${JSON.stringify(flow, null, 2)}\n`, warnings };
}
