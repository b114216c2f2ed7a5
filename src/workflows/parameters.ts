// `{{name}}` in a step stands for the parameter of that name.
import { usageError } from "../base/errors.ts";
import { mapStrings } from "../base/strings.ts";
import { didYouMean } from "../base/suggest.ts";
import { quote } from "../base/text.ts";
import type { Step, Workflow } from "./format.ts";

export type Values = Map<string, string>;

/** Plain text and parameters' names by turns, starting and ending with text. Other braces are text. */
export function splitTemplate(text: string, names: Iterable<string>): string[] {
  const choices = [...names].join("|");
  return choices ? text.split(new RegExp(`\\{\\{ *(${choices}) *\\}\\}`)) : [text];
}

export function withValues(step: Step, values: Values): Step {
  const fillIn = (text: string): string =>
    splitTemplate(text, values.keys())
      .map((piece, index) => (index % 2 ? values.get(piece) : piece))
      .join("");
  return { ...(mapStrings(step, fillIn, String) as Step), do: step.do };
}

/** A field that is to get nothing but a name in braces means a parameter, even if the file forgot to list it. */
export function withImpliedParameters(workflow: Workflow): Workflow {
  const { parameters, steps } = workflow;
  const filled = steps.flatMap((step) => (/^(fill|select)$/.test(step.do) ? (step.text ?? step.options) : []));
  const implied = filled.flatMap((text) => /^\{\{(\w+)\}\}$/.exec(String(text))?.[1] ?? []);
  const unlisted = implied.filter((name) => !Object.hasOwn(parameters, name)).map((name) => [name, null]);
  return { ...workflow, parameters: { ...parameters, ...Object.fromEntries(unlisted) } };
}

/** `settings` are written `name=value`. */
export function valuesFor({ parameters }: Workflow, settings: string[]): Values {
  const values = new Map(Object.entries(parameters));
  for (const setting of settings) {
    const [, name, value = ""] = /^([^=]+)=(.*)$/s.exec(setting) ?? [];
    if (!name) throw usageError("A parameter is set as name=value.", { goal: "Write it like email=ada@example.com" });
    if (!values.has(name)) {
      const names = [...values.keys()];
      const goal = names.length > 0 ? `It has ${names.join(", ")}` : "Add it under parameters in the file";
      throw usageError(`The workflow has no parameter ${quote(name)}.${didYouMean(name, names)}`, { goal });
    }
    values.set(name, value);
  }
  const [missing] = [...values].find(([, value]) => value === null) ?? [];
  if (missing) throw usageError(`The parameter ${missing} has no value.`, { goal: `Set ${missing}=VALUE` });
  return values as Values;
}
