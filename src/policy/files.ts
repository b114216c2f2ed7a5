// Which files a caller may read and write, and which take a person's approval.

import { readdirSync, type Stats, statSync } from "node:fs";
import { homedir } from "node:os";
import { relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { refusal, type TillerError, tillerError, usageError } from "../base/errors.ts";
import { localPathOf } from "../base/file-url.ts";
import { artifactFolder, type Places } from "../base/paths.ts";
import type { Caller } from "../contract/socket/messages.ts";
import { Approvals, type Question } from "./approvals.ts";
import { isInside, looksLikeCredentials, looksLikeSavedState, realPath } from "./paths.ts";
import type { Permissions } from "./permissions.ts";

const MAX_FOLDER_FILES = 2000;
const MIB = 2 ** 20;

/** A page gets to see what is opened or uploaded; what is read or written stays with the caller. */
type Use = "read" | "write" | "open" | "upload";

/** Without them, nobody is asked, and whatever needs approval is refused. */
export interface FileRules {
  approvals?: Approvals;
  permissions?: Permissions;
  /** The local pages that a person has let this session open. */
  opened?: Set<string>;
}

export interface Destination {
  origin: string;
  /** The profile and the tab, one a line. */
  details: string[];
}

export class FileAccess {
  readonly #caller: Caller;
  readonly #home: string;
  readonly #artifacts: string;
  readonly #approvals: Approvals;
  readonly #permissions: Permissions | undefined;
  readonly #opened: Set<string>;

  constructor(caller: Caller, places: Places, { approvals, permissions, opened = new Set() }: FileRules = {}) {
    this.#caller = caller;
    this.#home = places.home;
    this.#artifacts = artifactFolder(places);
    this.#permissions = permissions;
    this.#opened = opened;
    this.#approvals =
      approvals ??
      new Approvals({
        caller: { ...caller, canApprove: false },
        home: places.home,
        forSession: [],
        approve: async () => "no",
        note: () => {},
      });
  }

  /** The real path of a regular file. */
  async forReading(given: string): Promise<string> {
    const path = await this.#permit(given, "read");
    regularFile(path);
    return path;
  }

  /** The real path of a place to write. */
  forWriting(given: string): Promise<string> {
    return this.#permit(given, "write");
  }

  /** Checks a `file:` address that a command is about to load. */
  async forOpening(url: string): Promise<void> {
    const given = localPathOf(url);
    if (given === undefined) throw refusal(`${url} is not a file on this machine.`, { goal: "Serve it over HTTP" });
    const path = await this.#permit(given, "open");
    if (this.#concern(given, path, "open")) this.#opened.add(path);
  }

  /**
   * Refuses at once what cannot be uploaded. The function that it gives asks, once the destination is known, and
   * gives the real paths.
   */
  forUpload(givens: string[], limitMiB: number): (destination: Destination) => Promise<string[]> {
    const files = givens
      .flatMap((given) => this.#filesIn(given))
      .map((given) => {
        const path = this.#resolve(given);
        const question = this.#concern(given, path, "upload");
        if (question) this.#approvals.requireChance(question);
        const stats = regularFile(path);
        if (stats.size > limitMiB * MIB) {
          const message = `${path} is ${showSize(stats.size)}, and an upload may be ${limitMiB} MiB.`;
          const remedy = { goal: "A person can raise maxUploadMiB in config.json" };
          throw tillerError("too-large", message, remedy);
        }
        return { given, path, stats };
      });
    return async (destination) => {
      for (const { given } of files) await this.#permit(given, "upload", destination);
      for (const { given, path, stats } of files) {
        if (this.#resolve(given) !== path || stamp(statSync(path)) !== stamp(stats)) throw changed(given);
      }
      const added = givens
        .flatMap((given) => this.#filesIn(given))
        .find((one) => !files.some(({ given }) => given === one));
      if (added) throw changed(added);
      return givens.map((given) => this.#resolve(given));
    };
  }

  /** For what a local page asks for by itself. Nobody is asked about that. */
  allowsUrl(url: string): boolean {
    try {
      const given = fileURLToPath(url);
      const path = this.#resolve(given);
      const question = this.#concern(given, path, "open");
      return !question || this.#opened.has(path) || this.#approvals.has(question);
    } catch {
      return false;
    }
  }

  /** A folder is uploaded whole, so each of its files has to be allowed. */
  #filesIn(given: string): string[] {
    const path = this.#resolve(given);
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [given];
    const question = this.#concern(given, path, "upload");
    if (question)
      throw refusal(`${question.because}, so it cannot be uploaded as a folder.`, { goal: "Name its files" });
    const files = readdirSync(path, { recursive: true, withFileTypes: true }).filter((entry) => !entry.isDirectory());
    if (files.length === 0 || files.length > MAX_FOLDER_FILES)
      throw usageError(`${path} holds ${files.length} files, and a folder may hold 1 to ${MAX_FOLDER_FILES}.`, {
        goal: "Choose another",
      });
    return files.map(({ parentPath, name }) => resolve(parentPath, name));
  }

  #resolve(given: string): string {
    return realPath(resolve(this.#caller.cwd, given));
  }

  async #permit(given: string, use: Use, destination?: Destination): Promise<string> {
    const path = this.#resolve(given);
    const question = this.#concern(given, path, use, destination?.origin);
    if (!question) return path;
    const stats = statSync(path, { throwIfNoEntry: false });
    const size = stats?.isFile() ? `${showSize(stats.size)}${use === "write" ? ", to be replaced" : ""}` : undefined;
    const details = [
      `File: ${path}`,
      ...(size ? [`Size: ${size}`] : []),
      ...(destination ? [`Destination: ${destination.origin}`, ...destination.details] : []),
      `Asked because ${question.because}.`,
    ];
    await this.#approvals.require({ ...question, details });
    if (this.#resolve(given) !== path) throw changed(given);
    return path;
  }

  /** Throws what is refused outright, and gives the question for a person, if there is one. */
  #concern(given: string, path: string, use: Use, origin?: string): Omit<Question, "details"> | undefined {
    if (this.#isOurs(path)) {
      throw refusal(`${path} is among Tiller's own profiles and settings.`, { goal: "Use a path in the workspace" });
    }
    const workspaces = this.#caller.workspace.map(realPath).filter((folder) => isInside(folder, path));
    const isOutput =
      ((use === "write" || use === "read") && isInside(realPath(this.#artifacts), path)) ||
      (use === "write" && isInside(realPath(this.#caller.tempFolder), path));
    if (!isOutput) this.#permissions?.requireTier("full", `Using the file ${path}`);

    const ask = (problem: string, goal: string, to = `${use} ${path}${origin ? ` to ${origin}` : ""}`) => ({
      to,
      because: `${path} ${problem}`,
      remedy: { goal: `${goal}, or have a person run the command in a terminal` },
    });
    // A workspace may itself lie under a folder with a telling name.
    const names = [path, resolve(this.#caller.cwd, given)].map((one) => relative(workspaces[0] ?? "/", one));
    const isShown = use === "open" || use === "upload";
    if (names.some((name) => looksLikeCredentials(name) || (isShown && looksLikeSavedState(name))))
      return ask("looks like it holds credentials", "Use another file");
    if (isOutput) return undefined;
    const [workspace] = workspaces;
    if (!workspace) {
      const places = use === "write" ? ", the temp folder and the artifact folder" : "";
      return ask(`is outside the workspace (${this.#caller.workspace.join(", ")})${places}`, "Use a path in there");
    }
    if (workspaces.some((folder) => !isInside(folder, realPath(homedir())))) return undefined;
    const to = `${use} files anywhere in ${workspace}`;
    return ask(`is in a workspace that holds the whole home folder (${workspace})`, "Work in a project's folder", to);
  }

  /** Profiles and settings are off limits even where the workspace happens to hold them. */
  #isOurs(path: string): boolean {
    const home = realPath(this.#home);
    if (!isInside(home, path) || isInside(this.#artifacts, path)) return false;
    const nested = this.#caller.workspace.map(realPath).filter((folder) => folder !== home && isInside(home, folder));
    return !nested.some((folder) => isInside(folder, path));
  }
}

function regularFile(path: string): Stats {
  const stats = statSync(path);
  if (stats.isFile()) return stats;
  throw tillerError("file", `${path} is not a regular file.`, { goal: "Name a file" });
}

const stamp = ({ dev, ino, size, mtimeMs }: Stats): string => [dev, ino, size, mtimeMs].join();

function changed(given: string): TillerError {
  return refusal(`${given} changed after it was checked, so it was not used.`, { goal: "Repeat the command" });
}

function showSize(bytes: number): string {
  return bytes < MIB ? `${bytes} bytes` : `${Math.ceil((bytes / MIB) * 10) / 10} MiB`;
}
