import { PI_TRUST_VARIABLE } from "../../settings/sources.ts";
import type { Context } from "./host.ts";

/** Pi may trust a project for one run only. Through the environment, `tiller` in its bash learns that too. */
export function shareTrust(context: Context): void {
  process.env[PI_TRUST_VARIABLE] = `${context.isProjectTrusted?.() ? "yes" : "no"}:${context.cwd}`;
}
