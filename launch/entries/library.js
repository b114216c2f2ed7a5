import { createRequire } from "node:module";
import { tooOld } from "../node-version.cjs";

if (tooOld) throw new Error(tooOld);

// An import statement would be parsed before the check, and an awaited one would shut out CommonJS programs.
export const { connect, TillerError } = createRequire(import.meta.url)("./library-main.js");
