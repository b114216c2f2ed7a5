import { existsSync, mkdirSync, mkdtempDisposableSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { installDebianPackages } from "./debian-packages.ts";
import { messageOf, note, runStep } from "./processes.ts";
import { cacheFolder } from "./project.ts";

// The release that Debian 12 packages.
const VERSION = "3.11.2";
const ARCHIVE_NAME = `python-${VERSION}-docs-html`;
const ARCHIVE_URL = `https://www.python.org/ftp/python/doc/${VERSION}/${ARCHIVE_NAME}.tar.bz2`;

const DEBIAN_FOLDER = "/usr/share/doc/python3.11/html";
const DOWNLOAD_FOLDER = join(cacheFolder, ARCHIVE_NAME);

// Debian's two scripts are links into other packages, and the site's search needs them.
const REQUIRED_FILES = ["index.html", "_static/jquery.js", "_static/underscore.js"];

export function findPythonDocs(): string | undefined {
  return [DEBIAN_FOLDER, DOWNLOAD_FOLDER].find((folder) =>
    REQUIRED_FILES.every((file) => existsSync(join(folder, file))),
  );
}

export async function providePythonDocs(): Promise<void> {
  if (findPythonDocs()) return;
  try {
    installDebianPackages("python3.11-doc", "libjs-jquery", "libjs-underscore");
  } catch (error) {
    note(messageOf(error));
  }
  // Slim container images install the package but leave out everything under /usr/share/doc.
  if (!findPythonDocs()) await download();
}

async function download(): Promise<void> {
  note(`Downloading ${ARCHIVE_URL}.`);
  const response = await fetch(ARCHIVE_URL, { signal: AbortSignal.timeout(120_000) });
  if (!response.ok) throw new Error(`${ARCHIVE_URL} answered ${response.status}.`);
  mkdirSync(cacheFolder, { recursive: true });
  using partial = mkdtempDisposableSync(join(cacheFolder, "partial-"));
  writeFileSync(join(partial.path, "docs.tar.bz2"), await response.bytes());
  runStep("tar", ["-xjf", "docs.tar.bz2"], { cwd: partial.path });
  rmSync(DOWNLOAD_FOLDER, { recursive: true, force: true });
  renameSync(join(partial.path, ARCHIVE_NAME), DOWNLOAD_FOLDER);
}
