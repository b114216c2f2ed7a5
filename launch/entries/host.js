// The browser starts this on the Node that ran `extension install`, which an upgrade of Tiller does not change.
import { tooOld } from "../node-version.cjs";

/** The extension shows a fault once the host has ended, so it is given time to read the message first. */
const LINGER_MS = 1000;

if (tooOld) {
  const data = `${tooOld} Run \`tiller extension install\` again on a newer one.`;
  const body = Buffer.from(JSON.stringify([{ event: "fault", data }]));
  process.stdout.write(Buffer.concat([Buffer.from(Uint32Array.of(body.length).buffer), body]));
  setTimeout(() => {}, LINGER_MS);
} else import("./host-main.js");
