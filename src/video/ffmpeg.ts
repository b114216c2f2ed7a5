// Turns a steady stream of pictures into a video file.
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { rename, rm } from "node:fs/promises";
import type { Writable } from "node:stream";
import { promisify } from "node:util";
import { tillerError } from "../base/errors.ts";
import { clip } from "../base/text.ts";
import type { Size } from "./pointer-layer.ts";

export const VIDEO_FORMATS = ["mp4", "webm", "gif"] as const;
export type VideoFormat = (typeof VIDEO_FORMATS)[number];

/** A GIF needs one palette for all its frames, so it is kept without loss, and made when the last one is known. */
const ENCODERS: Record<VideoFormat, { codec: string; options: string; container: string }> = {
  mp4: { codec: "libx264", options: "-preset veryfast -crf 22 -movflags +faststart", container: "mp4" },
  webm: { codec: "libvpx-vp9", options: "-deadline realtime -cpu-used 8 -crf 32 -b:v 0", container: "webm" },
  gif: { codec: "ffv1", options: "", container: "mkv" },
};
const QUIETLY = ["-hide_banner", "-loglevel", "error", "-nostdin", "-y"];
const START_AT_ONCE = "-probesize 32 -analyzeduration 0";
const PROBE_LIMIT_MS = 20_000;

/** Throws now what would otherwise be found out only when the video was wanted. */
export async function requireFfmpeg(program: string, format: VideoFormat): Promise<void> {
  const options = { timeout: PROBE_LIMIT_MS, windowsHide: true };
  const { stdout } = await promisify(execFile)(program, ["-hide_banner", "-encoders"], options).catch((error) => {
    throw tillerError(
      "unsupported",
      `A video needs ffmpeg, and ${JSON.stringify(program)} ${error.code === "ENOENT" ? "was not found" : "does not run"}.`,
      { goal: "Install ffmpeg, or set ffmpegPath in config.json and restart the daemon" },
    );
  });
  const { codec } = ENCODERS[format];
  if (stdout.includes(` ${codec} `)) return;
  throw tillerError("unsupported", `This ffmpeg has no ${codec}, which ${format} needs.`, {
    goal: `Use another of ${VIDEO_FORMATS.join(", ")}, or a full build of ffmpeg`,
  });
}

export interface Plan {
  program: string;
  path: string;
  format: VideoFormat;
  fps: number;
}

export class Encoder {
  /** Settles once the file is in its place. If the daemon is killed, ffmpeg still completes the partial one. */
  readonly finished: Promise<void>;
  readonly #pictures: Writable;
  readonly #layers: Writable;

  constructor(plan: Plan, { width, height }: Size) {
    const { codec, options, container } = ENCODERS[plan.format];
    const partial = `${plan.path}.partial.${container}`;
    const fit = `scale=w=${side(width, `${height}*a`)}:h=${side(height, `${width}/a`)}:eval=frame:out_range=tv,format=yuv420p`;
    const centre = `pad=${width}:${height}:-1:-1:0x202020:eval=frame,setsar=1`;
    const words = [
      // Rebuilding the filters for a picture of another size would drop the frames that are in them.
      `${START_AT_ONCE} -reinit_filter 0 -f image2pipe -c:v mjpeg -framerate ${plan.fps} -i pipe:0`,
      `${START_AT_ONCE} -f rawvideo -pixel_format pal8 -video_size ${width}x${height} -framerate ${plan.fps} -i pipe:3`,
      `-filter_complex [0]${fit},${centre}[page];[page][1]overlay -c:v ${codec} -pix_fmt yuv420p ${options}`,
    ].flatMap((part) => part.trim().split(" "));
    const child = start(plan.program, [...words, partial]);
    [this.#pictures, this.#layers] = [child.stdio[0] as Writable, child.stdio[3] as Writable];
    // When a pipe breaks, ffmpeg's exit gives the reason.
    for (const pipe of [this.#pictures, this.#layers]) pipe.on("error", () => {});
    this.finished = succeeded(child).then(() =>
      plan.format === "gif" ? makeGif(plan, partial) : rename(partial, plan.path),
    );
  }

  /** Gives the bytes that ffmpeg has not taken yet. */
  get backlog(): number {
    return this.#layers.writableLength;
  }

  add(jpeg: Buffer, layer: Buffer): void {
    this.#pictures.write(jpeg);
    this.#layers.write(layer);
  }

  end(): void {
    this.#pictures.end();
    this.#layers.end();
  }
}

/** A picture that is only an odd pixel short fills the video, and gets no line along its edge. */
const side = (whole: number, fitting: string): string => `'if(gt(${fitting},${whole - 4}),${whole},${fitting})'`;

async function makeGif({ program, path }: Plan, source: string): Promise<void> {
  const [palette, partial] = [`${path}.partial.png`, `${path}.partial.gif`];
  const colouring = "paletteuse=dither=bayer:bayer_scale=5:diff_mode=rectangle";
  try {
    await succeeded(start(program, ["-i", source, "-vf", "mpdecimate,palettegen", palette]));
    await succeeded(start(program, ["-i", source, "-i", palette, "-lavfi", colouring, partial]));
    await rename(partial, path);
    await rm(source);
  } finally {
    await Promise.all([palette, partial].map((file) => rm(file, { force: true })));
  }
}

function start(program: string, args: string[]): ChildProcess {
  return spawn(program, [...QUIETLY, ...args], { stdio: ["pipe", "ignore", "pipe", "pipe"], windowsHide: true });
}

async function succeeded(child: ChildProcess): Promise<void> {
  let said = "";
  child.stderr?.setEncoding("utf8").on("data", (text: string) => {
    said = (said + text).slice(-2000);
  });
  const [code, signal] = await once(child, "close");
  if (code === 0) return;
  const why = said.trim().split("\n").at(-1) || `it ended with ${code ?? signal}`;
  throw tillerError("file", `ffmpeg could not make the video: ${clip(why, 300)}`, {
    goal: "Check the path and the free space, and record again",
  });
}
