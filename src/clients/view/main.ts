// The live view's process. It writes its link, and ends soon after its page has gone.
import { rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { makePrivateFolder, pidFile, runFolder, socketPath, tillerHome } from "../../base/paths.ts";
import { encodeMessage, readMessages } from "../../contract/socket/framing.ts";
import type { ClientMessage } from "../../contract/socket/messages.ts";
import { VIEW_PREFIX } from "./daemons.ts";
import { serveView } from "./server.ts";
import { Visit } from "./visit.ts";

const FIRST_VISIT_WAIT_MS = 300_000;
/** This is long enough to reload the page, or to reopen it after closing it by mistake. */
const RETURN_WAIT_MS = 30_000;

const home = tillerHome();
const name = `${VIEW_PREFIX}${process.pid}`;
let visit: Visit | undefined;
let timer = setTimeout(() => end(""), FIRST_VISIT_WAIT_MS);

function end(reason: string): void {
  view.shut();
  control.close();
  rmSync(pidFile(home, name), { force: true });
  void (visit?.end(reason) ?? Promise.resolve()).then(() => process.exit(0));
}

const view = await serveView((page) => {
  clearTimeout(timer);
  void visit?.end("The view was opened in another tab.");
  const current = new Visit(page, { home, port: view.port, endView: end });
  visit = current;
  page.on("close", () => {
    if (visit === current) timer = setTimeout(() => end(""), RETURN_WAIT_MS);
  });
});

// It is listed among the daemons, so that `daemon stop` ends it too. It tells nothing over this socket.
const control = createServer((socket) => {
  readMessages<ClientMessage>(socket, ({ type }) => {
    if (type === "stop") end("Tiller was stopped.");
    else socket.write(encodeMessage({ type: "sessions", sessions: [] }));
  });
  socket.on("error", () => socket.destroy());
});
makePrivateFolder(runFolder(home));
control.listen(socketPath(home, name), () => {
  writeFileSync(pidFile(home, name), String(process.pid));
  process.stdout.write(`${view.link}\n`);
});
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => end("Tiller was stopped."));
