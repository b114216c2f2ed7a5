import type { CourierApi } from "../../contract/page/modules/courier.ts";
import type { Core } from "../core.ts";

export default function courier(core: Core): CourierApi {
  const input = Object.assign(document.createElement("input"), { type: "file" });
  const file = (): Blob => input.files?.[0] as File;
  return {
    addInput: () => core.idOf(document.documentElement.appendChild(input)),
    size: () => file().size,
    read: (start, end) =>
      new Promise((resolve, reject) => {
        const reader = new FileReader();
        reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
        reader.onerror = () => reject(reader.error);
        reader.readAsDataURL(file().slice(start, end));
      }),
  };
}
