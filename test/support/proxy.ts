// A proxy on loopback that notes what it is asked for, and passes nothing on.
import { once } from "node:events";
import { createServer } from "node:http";

export async function listeningProxy(t) {
  const asked: string[] = [];
  const server = createServer(({ url }, response) => {
    asked.push(url);
    response.writeHead(502).end();
  }).on("connect", ({ url }, socket) => {
    asked.push(url);
    socket.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { asked, url: `http://127.0.0.1:${(server.address() as { port: number }).port}` };
}
