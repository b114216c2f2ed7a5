// Loading this ends a program on an older Node. npm's scripts preload it, since that Node may not run TypeScript.
const { tooOld } = require("./node-version.cjs");

if (tooOld) {
  console.error(tooOld);
  process.exit(1);
}
