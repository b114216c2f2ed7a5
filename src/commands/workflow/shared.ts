import * as z from "zod";
import { count } from "../../base/text.ts";
import type { Spell } from "../../contract/catalogue/spelling.ts";
import { readGrants } from "../../policy/grants.ts";
import { MASK } from "../../policy/masking/spans.ts";
import type { Workflow } from "../../workflows/format.ts";
import { NAME } from "../../workflows/store.ts";
import { flag } from "../inputs.ts";

export const Name = z
  .string()
  .regex(NAME, "Use up to 50 letters, digits, dots, dashes and underscores")
  .describe("Such as sign-in.");

export const Replace = flag("Replace a workflow of that name.");

export interface Saved {
  name: string;
  path: string;
  steps: number;
  parameters: string[];
  missingSecrets: { name: string; origin: string }[];
  warnings: string[];
}

export function missingSecrets(home: string, { steps, secrets }: Workflow): Saved["missingSecrets"] {
  const stored = new Set(readGrants(home).secrets.map(({ name }) => name));
  const used = new Set(steps.flatMap(({ secret }) => (typeof secret === "string" ? secret : [])));
  return [...used].filter((name) => !stored.has(name)).map((name) => ({ name, origin: secrets[name] || "ORIGIN" }));
}

export function summarize(home: string, name: string, path: string, workflow: Workflow): Saved {
  const { steps, parameters } = workflow;
  const warnings = steps.flatMap((step, index) =>
    JSON.stringify(step).includes(MASK) ? `step ${index + 1} held a secret, written as ${MASK}; check it` : [],
  );
  const missing = missingSecrets(home, workflow);
  return { name, path, steps: steps.length, parameters: Object.keys(parameters), missingSecrets: missing, warnings };
}

export function renderSaved({ name, path, steps, parameters, missingSecrets, warnings }: Saved, spell: Spell): string {
  return [
    `saved ${name}, ${count(steps, "step")}, in ${path}`,
    ...(parameters.length > 0 ? [`parameters: ${parameters.join(", ")}`] : []),
    ...missingSecrets.map((secret) => `! a password was left out; before a replay: ${spell("secret set", secret)}`),
    ...warnings.map((warning) => `! ${warning}`),
  ].join("\n");
}
