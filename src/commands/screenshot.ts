import { mkdtemp } from "node:fs/promises";
import { basename, extname, join } from "node:path";
import * as z from "zod";
import { newArtifact, writeOutput } from "../artifacts/artifacts.ts";
import { usageError } from "../base/errors.ts";
import { artifactFolder, makePrivateFolder } from "../base/paths.ts";
import { count } from "../base/text.ts";
import type { ImageFormat } from "../contract/page/api.ts";
import { locate } from "../tab/see/locate.ts";
import { capture } from "../tab/see/picture/capture.ts";
import { forModel } from "../tab/see/picture/for-model.ts";
import { pageCommand, toRead } from "./define.ts";
import { flag, Target } from "./inputs.ts";

const EXTENSIONS: Record<string, ImageFormat> = { ".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".webp": "webp" };
/** Each costs a model about 2,000 tokens. */
const ATTACHED_TILES = 5;
const STITCH_LIMIT_MS = 30_000;

export const screenshot = pageCommand({
  name: "screenshot",
  summary: "Save a picture of the viewport, the whole page or an element, and give its path.",
  input: z.strictObject({
    path: z.string().min(1).optional().describe("Where to save it; by default in the artifact folder."),
    full: flag("The whole page."),
    target: Target.optional(),
    format: z.enum(["png", "jpeg", "webp"]).optional().describe("By default the path's extension, else png."),
    annotate: flag("Number the controls, with a legend of refs and points."),
  }),
  positionals: ["path"],
  examples: ["screenshot", "screenshot home.jpg --full", "screenshot --annotate"],
  printsValue: true,
  needs: toRead,
  async run({ path: given, full, target, format: asked, annotate }, context) {
    const { turn, files, home, settings, caller, attach, notify } = context;
    const format = formatFor(given, asked);
    if (full && target)
      throw usageError("A screenshot is of the whole page or of a target, not both.", { goal: "Leave one out" });
    const chosenPath = given && (await files.forWriting(given));
    const element = target && (await locate(turn, target));
    if (full || element) turn.operation.allow(STITCH_LIMIT_MS);
    const captured = await capture(turn, { format, full, element, annotate });
    const { base64, ...picture } = captured;
    const path = chosenPath ?? (await newArtifact({ home, settings }, "screenshot", format));
    await writeOutput(path, Buffer.from(base64, "base64"));
    const { parts, scale } = await forModel(turn, captured, format, Boolean(full || element));
    for (const data of parts.slice(0, ATTACHED_TILES)) attach({ data, mimeType: `image/${format}` });
    // The command line shows no picture, and the file is never scaled.
    if (scale !== 1 && caller.dialect !== "cli")
      notify(`! the picture is scaled down: multiply its points by ${Number((1 / scale).toFixed(3))} to click`);
    if (parts.length === 1) return { path, ...picture };
    const tiles = await saveTiles(artifactFolder({ home, settings }), path, parts);
    const shown = parts.length > ATTACHED_TILES ? `; at most the first ${ATTACHED_TILES} come with this answer` : "";
    notify(
      `too tall to read whole, so also in ${tiles.length} tiles, ${tiles[0]} to ${basename(tiles.at(-1) ?? "")}${shown}`,
    );
    return { path, ...picture, tiles };
  },
  render: ({ path, height, cutAt, legend = [], unbadged }) =>
    [
      path,
      ...legend.map(({ badge, element, point }) => `${badge} ${element} at ${point.x},${point.y}`),
      ...(unbadged ? [`… ${count(unbadged, "more control")} with no badge`] : []),
      ...(cutAt ? [`! only the first ${height} of ${cutAt} pixels fit in one picture`] : []),
    ].join("\n"),
});

/** In a new folder among the artifacts, so that they overwrite nothing. */
async function saveTiles(artifacts: string, picture: string, parts: string[]): Promise<string[]> {
  const folder = await mkdtemp(join(makePrivateFolder(artifacts), "tiles-"));
  const paths = parts.map((_, index) => join(folder, `${index + 1}${extname(picture)}`));
  await Promise.all(paths.map((path, index) => writeOutput(path, Buffer.from(parts[index] ?? "", "base64"))));
  return paths;
}

function formatFor(path: string | undefined, asked: ImageFormat | undefined): ImageFormat {
  if (path === undefined) return asked ?? "png";
  const named = EXTENSIONS[extname(path).toLowerCase()];
  if (named && (!asked || asked === named)) return named;
  // Also keeps a slip of the pen from writing a picture over a source file.
  throw usageError(`${JSON.stringify(path)} is not the name of a ${asked ?? "png, jpeg or webp"} picture.`, {
    goal: `End it in .${asked ?? "png"}`,
  });
}
