import { isCi } from "../../scripts/lib/project.ts";

/** The `skip` option of a test that needs an application. CI never skips: there, starting it fails instead. */
export function skipUnless(available: unknown, reason: string): string | false {
  return available || isCi ? false : reason;
}
