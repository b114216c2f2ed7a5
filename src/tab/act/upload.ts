import { statSync } from "node:fs";
import { basename } from "node:path";
import { type TillerError, tillerError, usageError } from "../../base/errors.ts";
import { quote } from "../../base/text.ts";
import { DROP } from "../../contract/page/modules/drop.ts";
import { type PageEvents, supported } from "../../drivers/driver.ts";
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
 * To a file input, hidden or not, through whatever opens a file chooser when clicked, or to a drop zone. `pathsFor` may ask a person;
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
  const names = paths.map((path) => quote(basename(path))).join(", ");
  const isFolder = paths.some((path) => statSync(path).isDirectory());
  if (isFolder) supported(turn.page.takesFolders || undefined, "uploading a folder");
  const [attribute] = input ? await turn.call(handle.frame, "property", [input.id], "attr", "webkitdirectory") : [null];
  if (input && (attribute !== null) !== isFolder) {
    const wanted = isFolder ? "files, not a folder" : "one folder";
    throw usageError(`${turn.label(handle)} takes ${wanted}.`, { goal: "Give it that" });
  }
  turn.touched.add(handle.frame);
  const chooser: Chooser | undefined = input
    ? { ...input, setFiles: (files) => document.setFiles(input.id, files) }
    : await turn.leadUp("no file was attached", () => openChooser(turn, handle));
  if (!chooser) {
    if (isFolder || !(await drop(turn, handle, paths))) throw takesNoFile(turn, handle);
    return { target: handle, notes: [`dropped ${names}`] };
  }
  if (paths.length > 1 && !chooser.multiple) {
    throw usageError(`${turn.label(handle)} takes only one file.`, { goal: "Upload them one at a time" });
  }
  await turn.send(() => chooser.setFiles(paths));
  return { target: handle, notes: [`attached ${names}`] };
}

async function drop(turn: Turn, { frame: { document }, item }: Handle, paths: string[]): Promise<boolean> {
  const dropping = document.module(DROP);
  await turn.wait(document.setFiles(await turn.wait(dropping.carrier()), paths));
  return turn.send(() => dropping.drop(item.id));
}

async function openChooser(turn: Turn, handle: Handle): Promise<Chooser | undefined> {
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
  return chooser;
}

function takesNoFile(turn: Turn, handle: Handle): TillerError {
  const remedy = {
    goal: "Give the file input itself",
    command: "upload",
    input: { target: "input[type=file]", files: ["FILE"] },
  };
  return tillerError(
    "wrong-element",
    `${turn.label(handle)} was clicked, but opened no file chooser, and takes no drop.`,
    remedy,
  );
}
