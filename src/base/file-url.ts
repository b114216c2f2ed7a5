import { fileURLToPath } from "node:url";

/** Gives undefined for an address that is no file on this machine. */
export function localPathOf(url: string): string | undefined {
  try {
    return fileURLToPath(url);
  } catch {
    return undefined;
  }
}
