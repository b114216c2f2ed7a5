// PDF.js runs in the browser, so that a stranger's file is parsed in a sandbox.
import { extractText } from "unpdf";
import type { PdfApi } from "../../contract/page/modules/content.ts";
import { fromBase64 } from "./content/files.ts";

const PROBLEMS: Record<string, string> = {
  PasswordException: "needs a password",
  InvalidPDFException: "is damaged, or is not a PDF",
};

export default function pdf(): PdfApi {
  return {
    text: (file) =>
      extractText(fromBase64(file)).then(
        ({ text }) => ({ pages: text }),
        ({ name, message }: Error) => ({ problem: PROBLEMS[name] ?? `cannot be read (${JSON.stringify(message)})` }),
      ),
  };
}
