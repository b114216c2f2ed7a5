import { messageOf, note, runStep, succeeds } from "./processes.ts";

const isRoot = process.getuid?.() === 0;
let listsAreFresh = false;

/** Installs packages with apt, and throws where there is no apt or it would need a password. */
export function installDebianPackages(...names: string[]): void {
  if (!succeeds("apt-get", "--version")) throw new Error("This system has no apt.");
  if (!isRoot && !succeeds("sudo", "-n", "true")) throw new Error("Installing with apt needs a password here.");
  note(`Installing ${names.join(", ")} with apt.`);
  refreshLists();
  aptGet("install", "-y", "--no-install-recommends", ...names);
}

/** Provides a program whose Debian package has the same name. */
export function provideProgram(name: string, versionFlag: string): void {
  if (!succeeds(name, versionFlag)) installDebianPackages(name);
}

function refreshLists(): void {
  if (listsAreFresh) return;
  listsAreFresh = true;
  try {
    aptGet("update");
  } catch (error) {
    // One unreachable source fails the update, though the others may well have the packages.
    note(messageOf(error));
  }
}

function aptGet(...args: string[]): void {
  const command = ["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=120", ...args];
  if (isRoot) runStep("env", command);
  else runStep("sudo", ["-n", "env", ...command]);
}
