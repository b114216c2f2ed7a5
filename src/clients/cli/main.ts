import { readFileSync } from "node:fs";
import { decodeText } from "../../base/decode.ts";
import { asTillerError } from "../../base/errors.ts";
import { thisBuild } from "../../contract/catalogue/build.ts";
import { speller } from "../../contract/catalogue/spelling.ts";
import { type ApprovalRequest, failure } from "../../contract/socket/messages.ts";
import { Client } from "../client.ts";
import { commandHelp, overview } from "./help.ts";
import { isTerminal, print, printAnswer, STDERR, STDIN, STDOUT } from "./output.ts";
import { parseWords } from "./parse.ts";

async function main(words: string[]): Promise<number> {
  const { catalogue, version } = thisBuild();
  const { entry, input, globals } = parseWords(words, catalogue);
  if (globals.version || globals.help || !entry) {
    print(STDOUT, globals.version ? version : entry ? commandHelp(entry, catalogue) : overview(catalogue));
    return 0;
  }

  // A stored secret stands in for the text, and waiting for that on an open pipe would hang.
  if (entry.stdin && input[entry.stdin] === undefined && input.secret === undefined && !isTerminal(STDIN)) {
    // Nothing at all is a forgotten argument, and must not pass for an order to empty a field.
    input[entry.stdin] = decodeText(readFileSync(STDIN), "Standard input", "usage") || undefined;
  }
  if (entry.stdin === "steps" && input.steps !== undefined) {
    const { parseSteps } = await import("./steps.ts");
    input.steps = parseSteps(input.steps as string | string[], catalogue);
  }

  const { json, ...route } = globals;
  if (entry.name === "mcp") {
    const { serveMcp } = await import("../mcp/serve.ts");
    const refusal = await serveMcp(route, input.tools as string | undefined);
    return refusal ? printAnswer(refusal, speller(catalogue, "cli"), {}) : 0;
  }
  const client = new Client({ ...route, dialect: "cli", agent: process.env.AI_AGENT ?? "cli" });
  const isAtTerminal = [STDIN, STDERR].every(isTerminal);
  const onProgress = entry.local || isAtTerminal ? (message: string) => print(STDERR, message) : undefined;
  const onApprove = isAtTerminal
    ? async (request: ApprovalRequest) => (await import("./prompt.ts")).askAtTerminal(request)
    : undefined;
  const answer = await client.call(entry.name, input, { wanted: { text: !json, data: json }, onProgress, onApprove });
  return printAnswer(answer, client.spell, { json, printsValue: entry.printsValue });
}

const words = process.argv.slice(2);
main(words)
  .catch((error) =>
    printAnswer(failure(asTillerError(error).toJSON()), speller(thisBuild().catalogue, "cli"), {
      json: words.includes("--json"),
    }),
  )
  .then((code) => process.exit(code));
