// Browsers that Tiller did not launch, and a screen with a person at it.
import { execFile, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { promisify } from "node:util";
import { WebSocket, WebSocketServer } from "ws";
import { eventually } from "../support/eventually.ts";

/** The reason to skip a test, if one of these programs is not here. */
export const without = (...programs: string[]) =>
  programs.some((program) => spawnSync("which", [program]).status !== 0) && `needs ${programs.join(" and ")}`;

export type Program = Awaited<ReturnType<typeof startProgram>>;

/** Gives the first match in its output, and a function that ends it with all its helpers. */
export async function startProgram(program: string, args: string[], env: object, ready: RegExp) {
  const child = spawn(program, args, { env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  const exited = once(child, "exit");
  let output = "";
  const match = await new Promise<RegExpExecArray>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr])
      stream.on("data", (text) => {
        output += text;
        if (ready.test(output)) resolve(ready.exec(output));
      });
    exited.then(() => reject(new Error(`${program} ended: ${output}`)), reject);
  });
  async function stop() {
    if (child.exitCode === null && child.signalCode === null)
      process.kill(-child.pid, program === "Xvfb" ? "SIGTERM" : "SIGKILL");
    await exited;
  }
  return { match, stop };
}

export async function startScreen() {
  const { match, stop } = await startProgram(
    "Xvfb",
    // It would start afresh whenever its last client left, and refuse a browser that came just then.
    ["-noreset", "-displayfd", "1", "-screen", "0", "1280x800x24"],
    process.env,
    /^(\d+)\n/m,
  );
  const DISPLAY = `:${match[1]}`;
  const xdotool = async (...args: string[]) =>
    (await promisify(execFile)("xdotool", args, { env: { ...process.env, DISPLAY } })).stdout.trim();
  const windowNamed = (title: string) =>
    eventually(async () => (await xdotool("search", "--onlyvisible", "--name", title)).split("\n")[0]);
  return { DISPLAY, stop, xdotool, windowNamed };
}

/** The test's own connection to a browser, to see from outside what Tiller did. */
export async function connectTo(url: string) {
  const socket = new WebSocket(url);
  await once(socket, "open");
  const waiting = new Map();
  socket
    .on("error", () => {})
    .on("message", (data) => {
      const { id, result, error } = JSON.parse(String(data));
      waiting.get(id)?.(result ?? error);
    });
  const send = (method: string, params = {}, sessionId?: string) =>
    new Promise((resolve) => {
      waiting.set(waiting.size + 1, resolve);
      socket.send(JSON.stringify({ id: waiting.size, method, params, sessionId }));
    });
  const pages = async () => (await send("Target.getTargets")).targetInfos.filter(({ type }) => type === "page");
  return {
    send,
    pages,
    async open(url: string, title: string, options = {}) {
      const { targetId } = await send("Target.createTarget", { url, background: true, ...options });
      await eventually(async () => {
        if (!(await pages()).some((page) => page.targetId === targetId && page.title === title))
          throw new Error(`no ${title}`);
      });
      return targetId;
    },
  };
}

/** Stands between Tiller and a server as a hosted service does: it wants a key, and notes all that passes. */
export async function gateway(t, port: number | string, key: string, rewrite = (body: string, _host: string) => body) {
  const messages: string[] = [];
  const calls: string[] = [];
  const sockets = new WebSocketServer({ noServer: true });
  const server = createServer((incoming, response) => {
    const { method, url: path, headers } = incoming;
    if (headers.authorization !== key) return response.writeHead(401).end();
    calls.push(`${method} ${path}`);
    const forwarded = request(
      { host: "127.0.0.1", port, method, path, headers: { ...headers, host: `127.0.0.1:${port}` } },
      async (answer) => {
        const body = Buffer.concat(await answer.toArray())
          .toString()
          .replace(new RegExp(`(localhost|127.0.0.1):${port}`, "g"), host);
        response.writeHead(answer.statusCode).end(rewrite(body, host));
      },
    );
    incoming.pipe(forwarded.on("error", () => response.destroy()));
  });
  server.on("upgrade", async (incoming, socket, head) => {
    if (incoming.headers.authorization !== key) return socket.end("HTTP/1.1 401 No\r\n\r\n");
    const inner = new WebSocket(`ws://127.0.0.1:${port}${incoming.url}`);
    await once(inner, "open");
    sockets.handleUpgrade(incoming, socket, head, (outer) => {
      for (const [from, to] of [
        [inner, outer],
        [outer, inner],
      ]) {
        from.on("error", () => {}).on("close", () => to.terminate());
        from.on("message", (data) => {
          messages.push(String(data));
          to.send(String(data));
        });
      }
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${server.address().port}`;
  const cut = () => {
    for (const client of sockets.clients) client.terminate();
  };
  t.after(() => {
    cut();
    server.close().closeAllConnections();
  });
  return { host, messages, calls, cut };
}

export const attachment = (body: string | Buffer) => (_, response) =>
  response.writeHead(200, { "content-disposition": "attachment; filename=report.bin" }).end(body);

/** Shows what is in the file that it is given. */
export const UPLOAD_FORM = `<input type="file" onchange="files[0].text().then((text) => out.textContent = 'got ' + text)"><p id="out">`;

/** At the rate of a background tab, `countFrames` would run out of time. */
export const FRAME_COUNTER = `<body><script>async function countFrames() {
  for (let frame = 0; frame < 20; frame++) document.body.style.background = "#" + (100 + frame), await new Promise(requestAnimationFrame);
  return "drawn";
}</script>`;
