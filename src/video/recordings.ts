// Each session's video, from its start until it is stopped.
import { showSize } from "../artifacts/artifacts.ts";
import { asTillerError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import type { TabSet } from "../tab/tab-set.ts";
import type { Recording, Video } from "./recording.ts";

export const recordings = new Map<TabSet, Recording>();

export function describeVideo({ seconds, width, height, bytes, cutShort }: Video): string {
  return `${seconds} s, ${width}×${height}, ${showSize(bytes)}${cutShort ? `; it ended when ${cutShort}` : ""}`;
}

export const isRecording = (tabs: TabSet): boolean => recordings.get(tabs)?.isOver === false;

/** Completes a session's video if it has ended by itself, and gives the line that says so, once. */
export async function collectEnded({ tabs, isOpen }: { tabs: TabSet; isOpen: boolean }): Promise<string[]> {
  const recording = recordings.get(tabs);
  if (!recording?.isOver) return [];
  if (!isOpen) recordings.delete(tabs);
  if (recording.isAnnounced) return [];
  recording.isAnnounced = true;
  recording.stop();
  return recording.finished.then(
    (video) => [`saved the video ${quote(video.path)}: ${describeVideo(video)}`],
    (error) => [`! ${asTillerError(error).message}`],
  );
}

/** A daemon calls this before it ends, so that no video is left partial. */
export async function finishRecordings(): Promise<void> {
  for (const recording of recordings.values()) recording.stop();
  await Promise.allSettled([...recordings.values()].map(({ finished }) => finished));
}
