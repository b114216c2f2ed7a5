import { access, constants, mkdir, stat } from "node:fs/promises";
import { dirname, extname } from "node:path";
import * as z from "zod";
import { newArtifact } from "../../artifacts/artifacts.ts";
import { usageError } from "../../base/errors.ts";
import { quote, seconds } from "../../base/text.ts";
import { unlessAborted } from "../../base/time.ts";
import { supported } from "../../drivers/driver.ts";
import type { ScreenFrame } from "../../drivers/screencast.ts";
import type { Tab } from "../../tab/tab.ts";
import { requireFfmpeg, VIDEO_FORMATS, type VideoFormat } from "../../video/ffmpeg.ts";
import { MAX_MINUTES, Recording } from "../../video/recording.ts";
import { describeVideo, recordings } from "../../video/recordings.ts";
import { inAnyTab, pageCommand, sessionCommand, toRead } from "../define.ts";

const DEFAULT_FPS: Record<VideoFormat, number> = { mp4: 20, webm: 20, gif: 10 };

export const recordStart = pageCommand({
  name: "record start",
  summary: `Start a video of this session, with the pointer and its clicks. It follows the current tab for up to ${MAX_MINUTES} minutes, and needs ffmpeg.`,
  input: z.strictObject({
    path: z
      .string()
      .min(1)
      .optional()
      .describe("Ends in .mp4, .webm or .gif; by default an mp4 in the artifact folder."),
    fps: z.int().min(1).max(50).optional().describe("Frames a second; by default 20, or 10 for a gif."),
  }),
  positionals: ["path"],
  examples: ["record start", "record start demo.gif --fps 8"],
  uses: "own tab",
  limit: 30_000,
  needs: toRead,
  async run({ path: given, fps }, { turn, tabs, files, settings, home, access }) {
    const format = formatOf(given);
    const earlier = recordings.get(tabs);
    if (earlier && !earlier.isOver) {
      const remedy = { goal: "End that first", command: "record stop" };
      throw usageError(`This session is already being recorded to ${earlier.plan.path}.`, remedy);
    }
    const screencast = supported(turn.tab.driver.screencast, "video");
    const chosen = given && (await writablePath(await files.forWriting(given)));
    const program = settings.ffmpegPath ?? "ffmpeg";
    await turn.wait(requireFfmpeg(program, format));
    turn.access.requireAll(turn.tab.journal.frameOrigins());

    const firstFrame = Promise.withResolvers<ScreenFrame>();
    using watching = new DisposableStack();
    watching.defer(screencast.watch(firstFrame.resolve));
    const first = await turn.wait(firstFrame.promise);
    const path = chosen ?? (await newArtifact({ home, settings }, "video", format));
    const plan = { program, path, format, fps: fps ?? DEFAULT_FPS[format] };
    const mayShow = (tab: Tab): boolean =>
      access.allowsTab(tab) && !tab.journal.frameOrigins().some((origin) => access.excludes(origin));
    recordings.set(tabs, new Recording(plan, { tabs, mayShow }, first));
    return { path, fps: plan.fps };
  },
  render: ({ path }, spell) => `recording to ${quote(path)}; to finish: ${spell("record stop")}`,
});

export const recordStop = sessionCommand({
  name: "record stop",
  summary: "Finish the video, and give its path.",
  input: z.strictObject({}),
  examples: ["record stop"],
  limit: 600_000,
  needs: inAnyTab("read"),
  async run(_, { tabs, operation }) {
    const recording = recordings.get(tabs);
    if (!recording) throw usageError("This session is not being recorded.", { goal: "Start", command: "record start" });
    recording.stop();
    const forget = (): unknown => recordings.get(tabs) === recording && recordings.delete(tabs);
    return unlessAborted(operation.signal, recording.finished.finally(forget));
  },
  render: (video) => `${video.path}\n${describeVideo(video)}`,
});

export const recordStatus = sessionCommand({
  name: "record status",
  summary: "Say whether a video of this session is being recorded.",
  input: z.strictObject({}),
  examples: ["record status"],
  readOnly: true,
  needs: inAnyTab("read"),
  async run(_, { tabs }) {
    const recording = recordings.get(tabs);
    return recording && !recording.isOver
      ? { path: recording.plan.path, elapsed: Math.round(recording.elapsed) }
      : null;
  },
  render: (status) => (status ? `recording to ${quote(status.path)} for ${seconds(status.elapsed)}` : "not recording"),
});

function formatOf(path: string | undefined): VideoFormat {
  const format = path === undefined ? "mp4" : VIDEO_FORMATS.find((one) => extname(path).toLowerCase() === `.${one}`);
  if (format) return format;
  throw usageError(`${JSON.stringify(path)} is not the name of a video.`, { goal: "End it in .mp4, .webm or .gif" });
}

/** Found out now, and not after the session that was to be recorded. */
async function writablePath(path: string): Promise<string> {
  await mkdir(dirname(path), { recursive: true });
  await access(dirname(path), constants.W_OK);
  if ((await stat(path).catch(() => undefined))?.isDirectory())
    throw usageError(`${path} is a folder.`, { goal: "Name a file" });
  if ([...recordings.values()].some((recording) => !recording.isOver && recording.plan.path === path))
    throw usageError(`Another session is being recorded to ${path}.`, { goal: "Choose another name" });
  return path;
}
