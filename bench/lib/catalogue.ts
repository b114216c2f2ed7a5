import assert from "node:assert/strict";
import { readJson, root } from "../../scripts/lib/project.ts";
import { parseWords } from "../../src/clients/cli/parse.ts";
import { parseSteps } from "../../src/clients/cli/steps.ts";
import type { Build } from "../../src/contract/catalogue/build.ts";
import type { Input, Words } from "../tools/tool.ts";

export const { catalogue } = readJson<Build>(root, "dist/build.json");

/** Gives what Tiller's command line makes of these words, so that every interface is given the same work. */
export function invocationOf(words: Words): { name: string; args: Input } {
  const { entry, input } = parseWords(words, catalogue);
  assert.ok(entry, `There is no command in: ${words.join(" ")}`);
  return {
    name: entry.name,
    args: input.steps ? { ...input, steps: parseSteps(input.steps as string[], catalogue) } : input,
  };
}
