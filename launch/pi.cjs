// CommonJS with no import of Pi's libraries: for anything else Pi starts a compiler, which slows its start.
const { loadBuilt } = require("./built.cjs");
const { tooOld } = require("./node-version.cjs");

module.exports = (pi) => {
  if (!tooOld) return loadBuilt("pi.cjs").install(pi);
  // Pi itself runs on older Nodes, and an extension that throws would stop it.
  pi.on("session_start", (_, { hasUI, ui }) => (hasUI ? ui.notify(tooOld, "error") : console.error(tooOld)));
};
