import * as z from "zod";
import { usageError } from "../../base/errors.ts";
import { didYouMean } from "../../base/suggest.ts";
import { thisBuild } from "../../contract/catalogue/build.ts";
import { type CommandEntry, firstSentence, signatureOf } from "../../contract/catalogue/catalogue.ts";
import { localCommand } from "../define.ts";

export const help = localCommand({
  name: "help",
  summary: "List the commands, or describe one's input.",
  input: z.strictObject({ command: z.string().min(1).optional() }),
  positionals: ["command"],
  examples: ["help", "help click"],
  readOnly: true,
  async run({ command }): Promise<{ commands: CommandEntry[]; isList: boolean }> {
    const all = thisBuild().catalogue.filter((entry) => !entry.isForTerminal);
    if (command === undefined) return { commands: all, isList: true };
    const commands = all.filter(({ name }) => name === command || name.startsWith(`${command} `));
    if (commands.length > 0) return { commands, isList: false };
    const names = all.map(({ name }) => name);
    throw usageError(`There is no command ${JSON.stringify(command)}.${didYouMean(command, names)}`, {
      goal: "List them",
      command: "help",
    });
  },
  render: ({ commands, isList }, spell) =>
    (isList
      ? [
          ...commands.map((entry) => `${signatureOf(entry, entry.positionals)}: ${firstSentence(entry.summary)}`),
          `For the rest of one's input: ${spell("help", { command: "NAME" })}`,
        ]
      : [
          ...commands.map(({ name, summary, input }) => `${name}: ${summary}\n${JSON.stringify(input)}`),
          ...(commands.every(({ local }) => local) ? [] : ["It also takes quiet (no change report) and timeout (ms)."]),
        ]
    ).join("\n"),
});
