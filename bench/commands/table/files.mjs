// What a command's file must be.
export const png = (hasSize) => ({
  extension: "png",
  is: (bytes) => bytes.toString("latin1", 1, 4) === "PNG" && hasSize(bytes.readUInt32BE(16), bytes.readUInt32BE(20)),
});

/** By default it must hold the trial's word. */
export const holding = (extension, text) => ({ extension, is: (bytes, { word }) => bytes.includes(text ?? word) });
