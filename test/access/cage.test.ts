import assert from "node:assert/strict";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { after, test } from "node:test";
import { WebSocketServer } from "ws";
import { Cage } from "../../src/policy/cage.ts";
import { startCageProxy } from "../../src/policy/cage-proxy.ts";
import { eventually } from "../support/page.ts";
import { sandboxFor } from "../support/sandbox.ts";
import { refused, sharedSandbox } from "./support.ts";

/** It notes every connection, not only every request, and serves WebSockets too. */
async function listen() {
  const seen = { connections: 0, paths: [] };
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://localhost");
    seen.paths.push(pathname);
    if (searchParams.has("to")) return response.writeHead(302, { location: searchParams.get("to") }).end();
    const type = pathname.endsWith(".js") ? "text/javascript" : "text/html";
    response.writeHead(200, { "content-type": type }).end(searchParams.get("body") ?? "<h1>Here</h1>");
  });
  server.on("connection", () => seen.connections++);
  new WebSocketServer({ server }).on("connection", (socket, request) => {
    seen.paths.push(request.url);
    socket.send("hello");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  server.on("connection", (socket) => socket.unref()).unref();
  after(() => server.close().closeAllConnections());
  const { port } = server.address() as { port: number };
  return { seen, port, url: `http://127.0.0.1:${port}` };
}

const [open, unlisted, blocked] = await Promise.all([listen(), listen(), listen()]);
const sandbox = sharedSandbox({
  chromeArgs: ["--disable-popup-blocking"],
  allowedUrlPattern: [open.url, `${blocked.url}/*`],
  blockedUrlPattern: [`*://127.0.0.1:${blocked.port}/*`, `${open.url}/private/*`],
});
const outside = [unlisted.url, blocked.url, `${open.url}/private`];

function assertNothingGotOut() {
  assert.deepEqual([unlisted.seen, blocked.seen], Array(2).fill({ connections: 0, paths: [] }));
  assert.deepEqual(
    open.seen.paths.filter((path) => path.startsWith("/private")),
    [],
  );
}

const script = (source: string) => JSON.stringify(`/script.js?body=${encodeURIComponent(source)}`);
const socket = (url: string) => `new WebSocket("${url.replace("http", "ws")}")`;
const element = (tag: string, properties: object) =>
  `document.body.appendChild(Object.assign(document.createElement("${tag}"), ${JSON.stringify(properties)}))`;
const ROUTES: Record<string, (url: string) => string> = {
  fetch: (url) => `fetch("${url}", { mode: "no-cors" }).catch(() => {})`,
  redirect: (url) => `fetch("/?to=${url}", { mode: "no-cors" }).catch(() => {})`,
  image: (url) => element("img", { src: url }),
  beacon: (url) => `navigator.sendBeacon("${url}")`,
  events: (url) => `new EventSource("${url}")`,
  frame: (url) => element("iframe", { src: url }),
  socket,
  prefetch: (url) => element("link", { rel: "prefetch", href: url }),
  speculation: (url) =>
    element("script", { type: "speculationrules", text: JSON.stringify({ prefetch: [{ urls: [url] }] }) }),
  "worker-fetch": (url) => `new Worker(${script(`fetch("${url}")`)})`,
  "worker-socket": (url) => `new Worker(${script(socket(url))})`,
  "shared-fetch": (url) => `new SharedWorker(${script(`fetch("${url}")`)})`,
  "shared-socket": (url) => `new SharedWorker(${script(socket(url))})`,
  "service-fetch": (url) => service(`fetch("${url}")`),
  "service-socket": (url) => service(socket(url)),
  // Last, because the browser makes no speculative prefetch for a tab that is behind another.
  popup: (url) => `open("${url}")`,
  noopener: (url) => `open("${url}", "_blank", "noopener")`,
  blank: (url) => `${element("a", { href: url, target: "_blank" })}.click()`,
};
let scopes = 0;
const service = (source: string) => `navigator.serviceWorker.register(${script(source)}, { scope: "/${scopes++}/" })`;

test("no route out of a page reaches a caged address, and each one reaches an allowed address", async (t) => {
  const agent = sandbox.agent(t);
  await agent.call("open", { url: open.url });
  for (const [name, route] of Object.entries(ROUTES)) {
    // The allowed address goes last, so its arrival shows that the others have had their chance.
    const sources = [...outside, `${open.url}/public`].map((base) => route(`${base}/${name}`));
    const expression = `window.kept = [window.kept, ${sources.join(", ")}]; 0`;
    await agent.call("eval", { expression, quiet: true, timeout: 30_000 });
    await eventually(() => open.seen.paths.includes(`/public/${name}`), name);
    for (const { tab, current } of await agent.run("tabs")) if (!current) await agent.call("tab close", { id: tab });
  }
  assertNothingGotOut();
});

test("commands, redirects and scripts cannot take the tab out, and say why", async (t) => {
  const agent = sandbox.agent(t);
  for (const base of outside) {
    const url = `${base}/page`;
    for (const command of ["open", "tab new", "request"])
      await assert.rejects(agent.call(command, { url }), refused(/outside the URL cage/));
    await assert.rejects(agent.call("open", { url: `${open.url}/?to=${url}` }), refused(/outside the URL cage/));
    await agent.call("open", { url: open.url });
    await assert.rejects(agent.call("eval", { expression: `location = "${url}"` }), refused(/outside the URL cage/));
    assert.match(await agent.say("back"), /h1 "Here"/);
    assert.equal((await agent.run("request", { url: `${open.url}/?to=${url}` })).status, 302);
  }
  await assert.rejects(agent.call("open", { url: sandbox.write("page.html") }), refused(/allowedUrlPattern/));
  assertNothingGotOut();
});

test("WebRTC sends no packet around the cage", async (t) => {
  const stun = createSocket("udp4");
  let packets = 0;
  await once(stun.on("message", () => packets++).bind(0, "127.0.0.1"), "listening");
  t.after(() => stun.close());
  const agent = sandbox.agent(t);
  await agent.call("open", { url: open.url });
  const expression = `const peer = new RTCPeerConnection({ iceServers: [{ urls: "stun:127.0.0.1:${stun.address().port}" }] });
    peer.createDataChannel("data"); await peer.setLocalDescription();
    while (peer.iceGatheringState !== "complete") await new Promise((resolve) => peer.onicegatheringstatechange = resolve);
    peer.iceGatheringState`;
  assert.equal(await agent.run("eval", { expression }), "complete");
  assert.equal(packets, 0);
});

test("an allowed site works as usual: sockets answer, and so do the clipboard and saved state", async (t) => {
  const agent = sandbox.agent(t);
  await agent.call("open", { url: open.url });
  const expression = `localStorage.a = 1; new Promise((resolve) => ${socket(open.url)}.onmessage = ({ data }) => resolve(data))`;
  assert.equal(await agent.run("eval", { expression }), "hello");
  await agent.call("clipboard write", { text: "caged" });
  assert.equal(await agent.run("clipboard read"), "caged");
  assert.deepEqual((await agent.run("state save")).origins, [open.url]);
});

test("an encrypted tunnel opens only to an origin where something is allowed", async (t) => {
  const target = await listen();
  const proxy = await startCageProxy(Cage.of({ allowedUrlPattern: [`https://127.0.0.1:${target.port}/app/*`] }));
  t.after(() => proxy.close());
  for (const { port } of [unlisted, target]) {
    const tunnel = connect(Number(proxy.address.split(":")[1]), "127.0.0.1").on("error", () => {});
    tunnel.write(`CONNECT 127.0.0.1:${port} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n`);
    await once(tunnel, "data");
    await once(tunnel.end(Buffer.from([0x16, 3, 1])).resume(), "close");
  }
  await eventually(() => target.seen.connections === 1);
  assertNothingGotOut();
});

test("another spelling of a blocked address is blocked too", async () => {
  const rules = { blockedUrlPattern: ["https://shop.test/admin/*", "http://127.0.0.1:9/*"] };
  const spellings = ["https://SHOP.test./admin/", "https://shop.test/%61dmin/x", "https://a:b@shop.test:443//admin/?q"];
  for (const url of [...spellings, "wss://shop.test/admin/live", "http://2130706433:9/"])
    assert.throws(() => Cage.of(rules).require(url), refused(/blockedUrlPattern/), url);
  assert.ok(Cage.of(rules).allows("https://shop.test/cart"));
});

test("a bad pattern or a rival proxy stops everything, by name", async (t) => {
  for (const [config, message] of [
    [{ allowedUrlPattern: ["example.com"] }, /"example.com" is not a URL pattern/],
    [{ allowedUrlPattern: [open.url], chromeArgs: ["--no-proxy-server"] }, /cannot have --no-proxy-server/],
  ]) {
    const { code, stderr } = await sandboxFor(t, { config }).cli(["open", open.url]);
    assert.deepEqual([code, message.test(stderr)], [1, true], stderr);
  }
});
