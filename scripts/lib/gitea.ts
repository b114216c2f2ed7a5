import { existsSync } from "node:fs";
import { condaExecutable, provideCondaProgram } from "./conda.ts";
import { provideProgram } from "./debian-packages.ts";

const GITEA = { package: "gitea", version: "1.25", program: "gitea" };

export const findGitea = (): string | undefined => [condaExecutable(GITEA)].find((path) => existsSync(path));

export function provideGitea(): void {
  provideProgram("git", "--version");
  // Its one real dependency is git, and the system's own can be run by any user, unlike one in the cache folder.
  provideCondaProgram(GITEA, "--no-deps");
}
