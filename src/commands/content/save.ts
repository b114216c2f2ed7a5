import { extname } from "node:path";
import * as z from "zod";
import { newArtifact, writeOutput } from "../../artifacts/artifacts.ts";
import { maskMhtml } from "../../artifacts/mhtml.ts";
import { refusal, usageError } from "../../base/errors.ts";
import { quote } from "../../base/text.ts";
import { CONTENT } from "../../contract/page/modules/content.ts";
import { supported } from "../../drivers/driver.ts";
import { plainText } from "../../tab/see/lines.ts";
import type { Tab } from "../../tab/tab.ts";
import { type PageContext, pageCommand, toRead } from "../define.ts";

const EXTENSIONS = { html: /^\.x?html?$/i, mhtml: /^\.mht(ml)?$/i, pdf: /^\.pdf$/i };

export const save = pageCommand({
  name: "save",
  summary: "Save the page as it is now, and give the file's path.",
  input: z.strictObject({
    format: z.enum(["html", "mhtml", "pdf"]).describe("mhtml is one file with the page's images, styles and frames."),
    path: z.string().min(1).optional().describe("Where to save it; by default in the artifact folder."),
  }),
  positionals: ["format", "path"],
  examples: ["save pdf", "save mhtml receipt.mhtml"],
  printsValue: true,
  limit: 30_000,
  needs: toRead,
  async run({ format, path: given }, context) {
    if (given && !EXTENSIONS[format].test(extname(given))) {
      throw usageError(`${quote(given)} is not a name for ${format}.`, { goal: `End it in .${format}` });
    }
    const chosenPath = given && (await context.files.forWriting(given));
    const content = Buffer.from(await exported(format, context));
    const path = chosenPath ?? (await newArtifact(context, "page", format));
    await writeOutput(path, content);
    return { path, size: content.length };
  },
  render: ({ path }) => path,
});

async function exported(format: keyof typeof EXTENSIONS, { turn, mask }: PageContext): Promise<string | Uint8Array> {
  if (format === "html") return mask(await turn.wait((await turn.mainFrame()).document.module(CONTENT).html()));
  if (format === "pdf") requireNoSecretShown(turn.tab);
  const exporter = supported(turn.page.exporter, `saving as ${format}`);
  return format === "pdf" ? turn.wait(exporter.pdf()) : maskMhtml(await turn.wait(exporter.mhtml()), mask);
}

/** The text of a PDF can be read back, and cannot be masked. */
function requireNoSecretShown({ view, services }: Tab): void {
  const shown = [view.main?.latest?.title, ...view.lines.map(({ line }) => plainText(line))].join("\n");
  if (services.secrets.maskTyped(shown) === shown) return;
  const remedy = { goal: "Save it in a format that can be masked", command: "save", input: { format: "mhtml" } };
  throw refusal("The page shows a password or another secret, which a PDF would keep.", remedy);
}
