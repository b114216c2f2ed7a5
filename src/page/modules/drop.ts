import type { DropApi } from "../../contract/page/modules/drop.ts";
import type { Core } from "../core.ts";

export default function drop(core: Core): DropApi {
  // The input is never put in the page. It only turns paths into files.
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  return {
    carrier: () => core.idOfOwn(input),
    drop(id) {
      const zone = core.elementOf(id);
      const dataTransfer = new DataTransfer();
      for (const file of input.files ?? []) dataTransfer.items.add(file);
      input.value = "";
      const { x, y, width, height } = zone.getBoundingClientRect();
      const place = { clientX: x + width / 2, clientY: y + height / 2 };
      const isTaken = (type: string): boolean =>
        !zone.dispatchEvent(
          new DragEvent(type, { ...place, dataTransfer, bubbles: true, cancelable: true, composed: true }),
        );
      isTaken("dragenter");
      // As in a browser, only a page that cancels this event gets the files.
      const accepts = isTaken("dragover");
      isTaken(accepts ? "drop" : "dragleave");
      return accepts;
    },
  };
}
