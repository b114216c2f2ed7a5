// The workflow file.
import * as z from "zod";
import { clip, quote } from "../base/text.ts";
import type { Locator } from "../contract/page/modules/workflow.ts";
import { roleAndName } from "../tab/see/lines.ts";

export const MAX_STEPS = 5000;
/** The properties of a step that may hold a locator. `focus` is where a key must go. */
export const LOCATOR_KEYS = ["target", "from", "to", "focus"] as const;

/** No replay can act in these pages, such as a new tab's or an error's. */
export const BROWSERS_OWN = /^(chrome|edge|devtools)[\w-]*:/;

const Text = z.string().optional();
export const Selectors = z.array(z.union([z.string().min(1), z.array(z.string().min(1)).min(1)]));

/** A fraction has to be in quotes, or 1.10 would be typed as 1.1. */
const Value = z.union([z.string(), z.int().transform(String)], "Put the value in quotes");

/** An element with no role goes by its tag, and some of those have a capital inside, as `foreignObject` does. */
const Role = z
  .string()
  .trim()
  .transform((role) => (/^[A-Z]/.test(role) ? role.toLowerCase() : role));

const LocatorSchema = z
  .strictObject({
    role: Role.optional(),
    name: Text,
    row: z.array(z.string()).min(1).optional(),
    section: Text,
    twins: z.int().min(2).optional(),
    tag: Text,
    testid: Text,
    field: Text,
    href: Text,
    id: Text,
    chosen: z.tuple([z.string(), z.string()]).optional(),
    frame: z.strictObject({ url: z.string(), index: z.array(z.int().min(0)).optional() }).optional(),
    selectors: Selectors.optional(),
  })
  .refine(({ role, selectors }) => role ?? selectors?.length, "Give a role and a name, or selectors");

const Written = z.string().refine((text) => !/^(@|ref=)?e\d+$|" @e\d/.test(text.trim()), "A ref does not last");
const Target = z.union([Written, LocatorSchema]).optional();

export const StepSchema = z.looseObject({
  do: z.string().regex(/^(?!batch$|workflow )/, "A workflow cannot run that"),
  /** Tabs are numbered in the order of their first use. */
  tab: z.int().min(1).optional(),
  target: Target,
  from: Target,
  to: Target,
  focus: LocatorSchema.optional(),
  /** The question that a `dialog` step answers. */
  asks: Text,
  expect: z.strictObject({ url: Text, text: Text }).optional(),
});

export const WorkflowSchema = z.strictObject({
  version: z.literal(1, 'This Tiller reads version 1, written "version": 1'),
  description: Text,
  /** Each one's usual value, or null if it has to be given. */
  parameters: z.record(z.string().regex(/^\w+$/), Value.nullable()).default({}),
  /** The origin that each stored secret is typed into. */
  secrets: z.record(z.string(), z.string()).default({}),
  steps: z.array(StepSchema).max(MAX_STEPS),
});

export type Step = z.output<typeof StepSchema>;
export type Workflow = z.output<typeof WorkflowSchema>;

/** What the step's command takes, but for its locators. */
export function inputOf({ do: _, tab: __, expect: ___, focus: ____, asks: _____, ...input }: Step) {
  return input as Record<string, unknown>;
}

/** Ids and dates in an address differ from one run to the next. */
export function addressPattern(url: string): string {
  const { pathname, hash } = new URL(url);
  return (pathname + (/^#!?\//.test(hash) ? hash.replace(/\?.*/, "") : "")).replace(/[^/#]*\d[^/#]*/g, "*");
}

export function describeLocator(locator: string | Locator): string {
  if (typeof locator === "string") return quote(clip(locator, 80));
  const { role, name = "", row, section, selectors = [] } = locator;
  if (role === undefined) return quote(clip([selectors[0]].flat().join(" "), 80));
  const home = row?.join(" ") ?? section;
  return roleAndName({ role: role.replace(/\s/g, "-"), name }, 80) + (home ? ` in ${quote(clip(home, 80))}` : "");
}

export function describeStep(step: Step): string {
  const { target, from, to, ...input } = inputOf(step);
  const values = Object.entries(input).flatMap(([key, value]) => {
    if (value === undefined || value === false) return [];
    const shown = typeof value === "string" ? quote(clip(value, 120)) : clip(JSON.stringify(value), 120);
    if (/^(url|text|key|answer|direction|options|files|expression)$/.test(key)) return shown;
    return value === true ? key : `${key} ${shown}`;
  });
  const locators = [step.target, step.from, step.to].flatMap((one) => (one ? describeLocator(one) : []));
  return [step.do, ...locators, ...values, ...(step.tab ? [`in tab ${step.tab}`] : [])].join(" ");
}
