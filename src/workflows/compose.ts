// Makes a workflow from recorded steps: passwords become named secrets, and other values parameters.
import { mapStrings } from "../base/strings.ts";
import type { Locator, Sighting } from "../contract/page/modules/workflow.ts";
import type { Secrets } from "../policy/masking/secrets.ts";
import { LOCATOR_KEYS, type Step, type Workflow } from "./format.ts";

/** A shorter value turns up in a page's texts by chance. */
const MIN_ECHO_LENGTH = 3;

export interface Taken {
  step: Step;
  /** This is the origin of the document that the step was done in. */
  origin: string;
  isSecret?: boolean;
}

export function noteChoice({ options, target }: Step, list: Sighting | undefined): void {
  if (!Array.isArray(options) || typeof target !== "object") return;
  target.chosen = list?.options?.find(([label, value]) => label === options[0] && value !== label);
}

function wordFor(target: Step["target"]): string {
  const { name, field, id, role, selectors } = typeof target === "object" ? target : ({} as Locator);
  const words = [name, field, id, role, selectors?.flat()[0]?.replace(/^\w+\/|\[role=.*/g, "")].map((text = "") =>
    text
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .toLowerCase()
      .match(/[a-z\d]+/g)
      ?.slice(0, 3)
      .join("_"),
  );
  return words.find((word) => word && /^[a-z]/.test(word))?.slice(0, 24) ?? "value";
}

function unused(wanted: string, taken: Map<string, unknown>): string {
  for (let copy = 1; ; copy++) {
    const name = copy === 1 ? wanted : `${wanted}_${copy}`;
    if (!taken.has(name)) return name;
  }
}

/** Where a page repeats what was typed, as a greeting or a new row does, it will repeat the parameter's value. */
function followValues(step: Step, parameters: Map<string, string>): void {
  for (const [name, value] of [...parameters].reverse()) {
    if (value.length < MIN_ECHO_LENGTH) continue;
    const slot = `{{${name}}}`;
    const within = (text: string): string => (text.includes("{{") ? text : text.replaceAll(value, () => slot));
    if (step.asks) step.asks = within(step.asks);
    if (step.expect?.text) step.expect.text = within(step.expect.text);
    if (step.expect?.url) step.expect.url = step.expect.url.replaceAll(`/${encodeURIComponent(value)}`, "/*");
    for (const key of ["until", ...(step.do === "wait" ? ["text"] : [])])
      if (typeof step[key] === "string") step[key] = within(step[key]);
    for (const key of LOCATOR_KEYS) {
      const locator = step[key];
      if (typeof locator !== "object") continue;
      const isNamedSo = locator.name === value && /^(link|option|checkbox|treeitem)$/.test(locator.role ?? "");
      if (!isNamedSo && !locator.row?.includes(value)) continue;
      if (isNamedSo) locator.name = slot;
      locator.row &&= locator.row.map((text) => (text === value ? slot : text));
      const inSelector = (text: string): string =>
        text.replaceAll(`"${value}"`, `"${slot}"`).replace(`aria/${value}[`, `aria/${slot}[`);
      locator.selectors &&= mapStrings(locator.selectors, inSelector) as string[];
    }
  }
}

export function compose(name: string, taken: Taken[], known: Secrets): Workflow {
  const parameters = new Map<string, string>();
  const secrets = new Map<string, string>();
  const secretNames = new Map<string, string>();
  const addParameter = (step: Step, value: string): string => {
    const parameter = unused(wordFor(step.target), parameters);
    parameters.set(parameter, value);
    return `{{${parameter}}}`;
  };

  const steps = taken.map(({ step: recorded, origin, isSecret: isMarked }): Step => {
    const step: Step = { ...(mapStrings(recorded, (text) => known.mask(text), String) as Step), do: recorded.do };
    followValues(step, parameters);
    const { text, secret, options } = recorded;
    if (typeof secret === "string") {
      step.secret = secret;
      secrets.set(secret, origin);
    } else if (typeof text === "string" && text !== "" && (step.do === "fill" || step.do === "dialog")) {
      // Only a password or a token is masked in text that is typed, and a step with a mask in it could not replay.
      if (isMarked || step.text !== text) {
        // A password and its confirmation are one secret.
        const key = `${origin} ${text}`;
        const secretName =
          secretNames.get(key) ??
          unused(`${name.slice(0, 32)}-${step.target ? wordFor(step.target) : "prompt"}`, secrets);
        secretNames.set(key, secretName);
        secrets.set(secretName, origin);
        Object.assign(step, { text: undefined, secret: secretName });
      } else if (step.do === "fill") step.text = addParameter(step, text);
    } else if (
      step.do === "select" &&
      Array.isArray(options) &&
      options.length === 1 &&
      !known.holdsSecret(options[0])
    ) {
      step.options = [addParameter(step, options[0])];
    }
    // What this very step typed may be in what it brought about.
    if (step.expect) followValues({ do: step.do, expect: step.expect }, parameters);
    return step;
  });
  return { version: 1, parameters: Object.fromEntries(parameters), secrets: Object.fromEntries(secrets), steps };
}
