import { basename } from "node:path";
import { tillerError, usageError } from "../../base/errors.ts";
import { quote } from "../../base/text.ts";
import type { PageEvents } from "../../drivers/driver.ts";
import { placeOf } from "../access/access.ts";
import type { Handle } from "../see/frame.ts";
import { locate } from "../see/locate.ts";
import type { Target } from "../see/target.ts";
import type { Outcome } from "../settle/observe.ts";
import type { Turn } from "../turn.ts";
import { click } from "./pointer.ts";

const CHOOSER_PATIENCE_MS = 2000;

type Chooser = PageEvents["fileChooser"];

/**
 * To a file input, hidden or not, or through whatever opens a file chooser when clicked. `pathsFor` may ask a person;
 * the files go to the very document that it was told of, or to none.
 */
export async function upload(
  turn: Turn,
  target: Target,
  pathsFor: (destination: string) => Promise<string[]>,
): Promise<Outcome> {
  const handle = await locate(turn, target);
  const { document } = handle.frame;
  const paths = await pathsFor(await turn.wait(placeOf(document)));
  const input = await turn.call(handle.frame, "fileInput", handle.item.id);
  if (input?.disabled) {
    throw tillerError("disabled", `${turn.label(handle)} is disabled.`, {
      goal: "Do what the page needs to enable it first",
    });
  }
  const chooser: Chooser = input
    ? { ...input, setFiles: (files) => document.setFiles(input.id, files) }
    : await turn.leadUp("no file was attached", () => openChooser(turn, handle));
  if (paths.length > 1 && !chooser.multiple) {
    throw usageError(`${turn.label(handle)} takes only one file.`, { goal: "Upload them one at a time" });
  }
  turn.touched.add(handle.frame);
  await turn.send(() => chooser.setFiles(paths));
  return { target: handle, notes: [`attached ${paths.map((path) => quote(basename(path))).join(", ")}`] };
}

async function openChooser(turn: Turn, handle: Handle): Promise<Chooser> {
  const { tab } = turn;
  let chooser: Chooser | undefined;
  tab.onFileChooser = (opened) => {
    chooser = opened;
    tab.changed();
  };
  try {
    await click(turn, handle);
    await turn.until(turn.operation.patience(CHOOSER_PATIENCE_MS), () => chooser !== undefined);
  } finally {
    tab.onFileChooser = undefined;
  }
  if (chooser) return chooser;
  const remedy = {
    goal: "Give the file input itself",
    command: "upload",
    input: { target: "input[type=file]", files: ["FILE"] },
  };
  throw tillerError("wrong-element", `${turn.label(handle)} was clicked, but opened no file chooser.`, remedy);
}
