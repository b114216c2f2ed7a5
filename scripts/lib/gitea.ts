import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { provideProgram } from "./debian-packages.ts";
import { note, runStep, succeeds } from "./processes.ts";
import { cacheFolder } from "./project.ts";

const VERSION = "1.25";
const PREFIX = join(cacheFolder, `gitea-${VERSION}`);
const EXECUTABLE = join(PREFIX, "bin", process.platform === "win32" ? "gitea.exe" : "gitea");

export function findGitea(): string | undefined {
  return existsSync(EXECUTABLE) ? EXECUTABLE : undefined;
}

export function provideGitea(): void {
  provideProgram("git", "--version");
  if (findGitea()) return;
  if (!succeeds("micromamba", "--version")) throw new Error("It comes through micromamba, which is not on PATH.");
  note(`Installing Gitea ${VERSION} from conda-forge.`);
  rmSync(PREFIX, { recursive: true, force: true });
  // Its one real dependency is git, and the system's own can be run by any user, unlike one in this folder.
  const channel = ["--override-channels", "--channel", "conda-forge"];
  runStep("micromamba", [
    "create",
    "--yes",
    "--quiet",
    "--no-deps",
    "--prefix",
    PREFIX,
    ...channel,
    `gitea=${VERSION}`,
  ]);
}
