// The real Pi, with the benchmark as its model. A step lasts from the model's tool call to Pi's next request, so it
// includes Pi's own work on the conversation; a cold start includes Pi's.
import { readFileSync } from "node:fs";
import { configurePi, PACKAGE, spawnPi, startModel } from "../../test/support/pi.ts";
import type { Place } from "../lib/clients.ts";
import type { Answer, Input } from "./tool.ts";

export async function startPi(place: Place, home: string) {
  const model = await startModel();
  const env = { ...place.env, ...configurePi(model, home, { packages: [PACKAGE] }) };
  const { child, exited } = spawnPi(model, ["--no-session", "-p", "go"], { cwd: place.cwd, env });
  await model.call("browser_enable");
  return {
    /** Past Pi's limit, a model reads the rest from the file that the answer names. */
    async call(name: string, input: Input): Promise<Answer> {
      const { text } = await model.call(name, input);
      const [, line, path] = /\n… cut at line (\d+) of \d+; the whole answer is in (.*)$/.exec(text) ?? [];
      return path ? [text, readFileSync(path, "utf8").split("\n").slice(Number(line)).join("\n")] : text;
    },
    conversationLength: async () => JSON.stringify((await model.request()).messages).length,
    async close() {
      child.kill();
      await exited;
      model.close();
    },
  };
}
