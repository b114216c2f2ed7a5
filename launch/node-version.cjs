// Every file under launch/ keeps to old syntax, so that an older Node gets as far as saying that it is too old.
const REQUIRED = 26;

// Pi's standalone binary runs the extension on Bun, whose Node version is only nominal.
const isTooOld = !process.versions.bun && Number.parseInt(process.versions.node, 10) < REQUIRED;

/** This is the sentence to show on an older Node, and undefined on any other. */
exports.tooOld = isTooOld
  ? `Tiller needs Node ${REQUIRED} or later, but ${process.execPath} is Node ${process.versions.node}.`
  : undefined;
