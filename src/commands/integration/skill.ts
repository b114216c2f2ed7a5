import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import * as z from "zod";
import { usageError } from "../../base/errors.ts";
import { didYouMean } from "../../base/suggest.ts";
import { builtFile } from "../../contract/catalogue/build.ts";
import { localCommand } from "../define.ts";

export const skill = localCommand({
  name: "skill",
  summary: "Print the guide to using a browser well, or one of its pages.",
  input: z.strictObject({ page: z.string().min(1).optional().describe("A page that the guide lists.") }),
  positionals: ["page"],
  examples: ["skill", "skill sign-in"],
  readOnly: true,
  async run({ page }) {
    const folder = builtFile("../skills/browser");
    const pages = readdirSync(join(folder, "references")).map((file) => basename(file, ".md"));
    const name = page && basename(page, ".md");
    if (name && !pages.includes(name)) {
      throw usageError(`The guide has no page ${JSON.stringify(page)}.${didYouMean(name, pages)}`, {
        goal: `Choose from ${pages.join(", ")}`,
      });
    }
    const text = readFileSync(join(folder, name ? `references/${name}.md` : "SKILL.md"), "utf8");
    return {
      text: text
        .replaceAll("\r\n", "\n")
        .replace(/^---\n.*?\n---\n/s, "")
        .trim(),
      pages,
    };
  },
  render: ({ text }) => text,
});
