import { extname } from "node:path";
import * as z from "zod";
import { newArtifact, writeOutput } from "../../artifacts/artifacts.ts";
import { maskMhtml } from "../../artifacts/mhtml.ts";
import { refusal, usageError } from "../../base/errors.ts";
import { quote } from "../../base/text.ts";
import { CONTENT } from "../../contract/page/modules/content.ts";
import { supported } from "../../drivers/driver.ts";
import { type Masker, maskingNote } from "../../policy/masking/masker.ts";
import { itemsOf } from "../../tab/see/item-index.ts";
import { plainText } from "../../tab/see/lines.ts";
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
    const masker = await context.fileMasker();
    const content = Buffer.from(await exported(format, context, masker));
    const path = chosenPath ?? (await newArtifact(context, "page", format));
    await writeOutput(path, content);
    context.notify(...maskingNote(masker.places));
    return { path, size: content.length, masked: masker.places || undefined };
  },
  render: ({ path }) => path,
});

async function exported(
  format: keyof typeof EXTENSIONS,
  context: PageContext,
  masker: Masker,
): Promise<string | Uint8Array> {
  const { turn } = context;
  if (format === "html") return masker.text(await turn.wait((await turn.mainFrame()).document.module(CONTENT).html()));
  if (format === "pdf") requireNoSecretShown(context);
  const exporter = supported(turn.page.exporter, `saving as ${format}`);
  if (format === "pdf") return turn.wait(exporter.pdf());
  const archive = await turn.wait(exporter.mhtml());
  return masker.untilComplete(() => maskMhtml(archive, (text) => masker.text(text)));
}

/** The text and the links of a PDF can be read back, and cannot be masked. */
function requireNoSecretShown({ turn, secrets }: PageContext): void {
  const { main, lines } = turn.tab.view;
  const items = lines.flatMap(({ line }) => itemsOf(line));
  const addresses = items.flatMap(({ role, context = [] }) => (role === "link" ? context : []));
  const shown = [main?.latest?.title, ...lines.map(({ line }) => plainText(line)), ...addresses].join("\n");
  const showsField = items.some(({ states = [] }) => states.includes("filled") && !states.includes("password"));
  if (!showsField && !secrets.holdsSecret(shown)) return;
  const remedy = { goal: "Save it in a format that can be masked", command: "save", input: { format: "mhtml" } };
  throw refusal("The page shows a password or another secret, which a PDF would keep.", remedy);
}
