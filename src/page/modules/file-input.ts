// Builds files in the page, where the browser will not take their paths.
import type { FileInputApi } from "../../contract/page/modules/file-input.ts";
import { fromBase64 } from "./content/files.ts";

const fileInput: FileInputApi = {
  chunk: (base64) => new Blob([fromBase64(base64)]),
  assign(this: HTMLInputElement, files, ...chunks) {
    const transfer = new DataTransfer();
    for (const { name, from, to, ...facts } of files) transfer.items.add(new File(chunks.slice(from, to), name, facts));
    this.files = transfer.files;
    for (const type of ["input", "change"])
      this.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" }));
  },
};

export default fileInput;
