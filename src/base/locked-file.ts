// Changes a file that other processes may be changing too.
import {
  closeSync,
  existsSync,
  fchmodSync,
  fchownSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { systemCode } from "./errors.ts";
import { shortHash } from "./paths.ts";
import { isRunning } from "./processes.ts";

/** A claim's name holds a hash of the file's name, the id of its process and a random part. */
const CLAIM = /^\.tiller-(\w+)-(\d+)-\w+\.lock$/;
/** A claim that is this old has a suspended process, or one whose id was given to another. */
const ABANDONED_MS = 5000;

interface Lock extends Disposable {
  path: string;
  descriptor: number;
}

/**
 * Each contender puts a claim of its own beside the file, and has the lock if it then finds no other. No two share a
 * name, so the claim of a killed process can be removed at once without the risk of removing its successor's.
 */
export function tryLock(file: string): Lock | undefined {
  const [folder, subject] = [dirname(file), shortHash(basename(file))];
  const path = join(folder, `.tiller-${subject}-${process.pid}-${Math.random().toString(36).slice(2)}.lock`);
  const descriptor = openSync(path, "wx");
  using cleanUp = new DisposableStack();
  cleanUp.defer(() => rmSync(path, { force: true }));
  cleanUp.defer(() => closeSync(descriptor));
  for (const name of readdirSync(folder)) {
    const [, claimed, pid] = CLAIM.exec(name) ?? [];
    const other = join(folder, name);
    if (!claimed || other === path) continue;
    const age = Math.abs(Date.now() - (statSync(other, { throwIfNoEntry: false })?.mtimeMs ?? 0));
    if (!isRunning(Number(pid)) || (claimed === subject && age > ABANDONED_MS)) rmSync(other, { force: true });
    else if (claimed === subject) return undefined;
  }
  return Object.assign(cleanUp.move(), { path, descriptor });
}

export async function lock(file: string): Promise<Lock> {
  for (;;) {
    const held = tryLock(file);
    if (held) return held;
    await sleep(2 + Math.random() * 30);
  }
}

/**
 * `change` reads the file and gives its new content, or undefined to leave it. The content goes into the claim, which
 * then takes the file's name. So a writer whose claim was removed cannot overwrite a later one, and `change` runs again.
 */
export async function changeFile(
  given: string,
  change: () => string | undefined | Promise<string | undefined>,
  { isPrivate = false } = {},
): Promise<boolean> {
  const file = existsSync(given) ? realpathSync(given) : given;
  mkdirSync(dirname(file), { recursive: true, mode: isPrivate ? 0o700 : undefined });
  for (;;) {
    using held = await lock(file);
    const content = await change();
    if (content === undefined) return false;
    const earlier = statSync(file, { throwIfNoEntry: false });
    if (earlier && process.getuid?.() === 0) fchownSync(held.descriptor, earlier.uid, earlier.gid);
    const mode = isPrivate ? 0o600 : earlier?.mode;
    if (mode !== undefined) fchmodSync(held.descriptor, mode);
    writeFileSync(held.descriptor, content);
    fsyncSync(held.descriptor);
    try {
      renameSync(held.path, file);
      return true;
    } catch (error) {
      if (systemCode(error) !== "ENOENT") throw error;
    }
  }
}

/** The form of every JSON file that a person may read. */
export const jsonText = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
