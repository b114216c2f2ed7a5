import { extname } from "node:path";
import * as z from "zod";
import { newArtifact } from "../../artifacts/artifacts.ts";
import { refusal, usageError } from "../../base/errors.ts";
import { toUrl } from "../address.ts";
import type { SessionContext } from "../define.ts";
import { flag } from "../inputs.ts";

export const Earlier = flag("Include the tab's earlier pages.");
export const All = flag("Lift the budget.");
export const OutputPath = z.string().min(1).optional().describe("Where to save it; by default in the artifact folder.");

/** Checks a path before the work is done, and gives the function that names the file afterwards. */
export async function planOutput(
  { files, home, settings }: SessionContext,
  given: string | undefined,
  kind: string,
  extension: string,
): Promise<() => Promise<string>> {
  if (given === undefined) return () => newArtifact({ home, settings }, kind.toLowerCase(), extension);
  // Keeps a slip of the pen from writing over a source file.
  if (extname(given).toLowerCase() !== `.${extension}`) {
    throw usageError(`${JSON.stringify(given)} is not the name of a ${kind} file.`, {
      goal: `End it in .${extension}`,
    });
  }
  const path = await files.forWriting(given);
  return async () => path;
}

/** Takes `a,b` as well as a flag given twice. */
export const splitCommas = (values: (string | number)[]): string[] =>
  values.flatMap((value) => String(value).split(",")).map((value) => value.trim());

/** For a browser outside the session, which none of the session's rules reach. */
export function urlForOwnBrowser(given: string, { caller: { cwd }, permissions }: SessionContext): string {
  if (permissions.situation.cage || permissions.scope) {
    const message = "This starts a browser of its own, which the URL cage and the granted hosts would not hold.";
    throw refusal(message, { goal: "Measure the open page instead", command: "vitals" });
  }
  const url = toUrl(given, cwd);
  if (/^https?:/.test(url)) return url;
  throw usageError("This needs an http or https address.", { goal: "Serve the page, and give its URL" });
}
