// What a command's file must be.
import type { ExpectedFile } from "../entry.ts";

export const png = (hasSize: (width: number, height: number) => boolean): ExpectedFile => ({
  extension: "png",
  is: (bytes) => bytes.toString("latin1", 1, 4) === "PNG" && hasSize(bytes.readUInt32BE(16), bytes.readUInt32BE(20)),
});

/** By default it must hold the trial's word. */
export const holding = (extension: string, text?: string): ExpectedFile => ({
  extension,
  is: (bytes, { word }) => bytes.includes(text ?? word),
});
