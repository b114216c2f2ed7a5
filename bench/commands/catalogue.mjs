import { readFileSync } from "node:fs";
import { parseWords } from "../../src/clients/cli/parse.ts";
import { parseSteps } from "../../src/clients/cli/steps.ts";

const { catalogue } = JSON.parse(readFileSync(new URL("../../dist/build.json", import.meta.url), "utf8"));

/** What Tiller's command line makes of these words, so that every interface is given the same work. */
export function invocationOf(words) {
  const { entry, input } = parseWords(words, catalogue);
  return { name: entry.name, args: input.steps ? { ...input, steps: parseSteps(input.steps, catalogue) } : input };
}

/** The names of Tiller's commands that none of these entries calls. */
export function commandsWithout(entries) {
  const trial = { at: () => "@e1", word: "word", path: "file", id: "t1", page: { url: "url", lastText: "text" } };
  const calls = entries.flatMap(({ tiller }) => (Array.isArray(tiller(trial)[0]) ? tiller(trial) : [tiller(trial)]));
  const called = new Set(calls.map((words) => invocationOf(words).name));
  return catalogue.map(({ name }) => name).filter((name) => !called.has(name));
}
