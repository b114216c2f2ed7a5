// Debian's searx, the ancestor of SearXNG, which has the same JSON API.
import { installDebianPackages } from "./debian-packages.ts";
import { succeeds } from "./processes.ts";

/** Another Python on PATH would not see Debian's packages. */
export const DEBIAN_PYTHON = "/usr/bin/python3";

export function hasSearx(): boolean {
  return succeeds(DEBIAN_PYTHON, "-c", "import importlib.util as u; assert u.find_spec('searx')");
}

export function provideSearx(): void {
  if (!hasSearx()) installDebianPackages("searx");
}
