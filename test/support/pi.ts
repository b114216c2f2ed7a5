// The real Pi, with the test as its model: each request from Pi waits until the test says what to reply.
import { execFile } from "node:child_process";
import { EventEmitter, on, once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, dirname, join } from "node:path";
import { json } from "node:stream/consumers";
import type { TestContext } from "node:test";

type Command = [program: string, ...args: string[]];
type Part = { text?: string; image_url?: { url: string } };
type Message = { role: string; content?: string | Part[] | null };
type Body = { messages: Message[]; tools?: { function: { name: string } }[] };
type Delta = { content?: string; tool_calls?: object[] };
type Model = Awaited<ReturnType<typeof startModel>>;

interface PiOptions {
  args?: string[];
  mode?: string[];
  settings?: object;
  env?: NodeJS.ProcessEnv;
  aside?: (body: Body) => string;
  command?: Command;
}

export const PACKAGE = join(import.meta.dirname, "../..");
export const PI: Command = [
  process.execPath,
  join(import.meta.dirname, "../node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js"),
];

const parts = ({ content }: Message): Part[] => (typeof content === "string" ? [{ text: content }] : (content ?? []));
export const textOf = (message: Message) =>
  parts(message)
    .map((part) => part.text ?? "")
    .join("");
export const picturesIn = (messages: Message[]) =>
  messages.flatMap(parts).flatMap((part) => part.image_url?.url.split(",")[1] ?? []);

/** `aside` answers the requests that offer no tools: Pi's summaries, and questions for the model `eyes`. */
export async function startModel({ aside = () => "A summary." }: PiOptions = {}) {
  const arrivals = new EventEmitter();
  const queue = on(arrivals, "request");
  const requests: Body[] = [];
  let waiting: Promise<{ body: Body; response: ServerResponse }> | undefined;

  const server = createServer(async (request, response) => {
    const body = (await json(request)) as Body;
    if (!body.tools?.length) return send(response, { content: aside(body) });
    requests.push(body);
    arrivals.emit("request", { body, response });
  });
  // A busy Pi could otherwise send a request on a connection just as it is closed.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");

  function send(response: ServerResponse, delta: Delta) {
    const choice = { index: 0, delta, finish_reason: delta.tool_calls ? "tool_calls" : "stop" };
    response.setHeader("content-type", "text/event-stream");
    response.end(`data: ${JSON.stringify({ choices: [choice] })}\n\ndata: [DONE]\n\n`);
  }
  function next() {
    waiting ??= queue.next().then(({ value }) => value?.[0]);
    return waiting;
  }
  async function reply(delta: Delta) {
    const { response } = await next();
    waiting = undefined;
    send(response, delta);
  }
  function start(name: string, args = {}) {
    const call = { name, arguments: JSON.stringify(args) };
    return reply({ tool_calls: [{ index: 0, id: `call${requests.length}`, type: "function", function: call }] });
  }
  async function result() {
    const { messages } = (await next()).body;
    const latest = messages.slice(messages.findLastIndex(({ role }) => role === "tool"));
    return { text: latest.slice(0, 1).map(textOf).join(""), images: picturesIn(latest) };
  }

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    /** The request that Pi is waiting on. */
    request: async () => (await next()).body,
    toolNames: async () => (await next()).body.tools?.map((tool) => tool.function.name),
    say: (content: string) => reply({ content }),
    start,
    result,
    call: (name: string, args = {}) => start(name, args).then(result),
    /** Makes whoever waits for a request fail. */
    abandon: (error: Error) => arrivals.emit("error", error),
    close: () => server.close().closeAllConnections(),
  };
}

/** Writes a configuration under `home` that knows only that model, and gives the environment that selects it. */
export function configurePi(model: Model, home: string, settings = {}) {
  const folder = join(home, "pi");
  const models = ["test", "eyes"].map((id) => ({ id, input: ["text", "image"], contextWindow: 1_000_000 }));
  const local = { api: "openai-completions", baseUrl: model.url, apiKey: "none", models };
  const compaction = { enabled: false, keepRecentTokens: 1 };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "models.json"), JSON.stringify({ providers: { local } }));
  writeFileSync(
    join(folder, "settings.json"),
    JSON.stringify({
      defaultProvider: "local",
      defaultModel: "test",
      retry: { enabled: false },
      compaction,
      ...settings,
    }),
  );
  return {
    PI_CODING_AGENT_DIR: folder,
    PI_OFFLINE: "1",
    PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
  };
}

/** Starts Pi. `exited` gives its exit code and output. */
export function spawnPi(model: Model, args: string[], { cwd, env, command = PI }: PiOptions & { cwd: string }) {
  const { promise: exited, resolve } = Promise.withResolvers<{ code: unknown; stdout: string; stderr: string }>();
  const [program, ...first] = command;
  const child = execFile(program, [...first, ...args], { cwd, env, maxBuffer: 2 ** 28 }, (error, stdout, stderr) => {
    model.abandon(new Error(`Pi has ended. ${stderr}`));
    resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr });
  });
  if (args.includes("-p")) child.stdin?.end();
  return { child, exited };
}

/** Pi in a test's sandbox, by default in print mode with this package. */
export async function startPi(
  t: TestContext,
  sandbox: { root: string; workspace: string; env: NodeJS.ProcessEnv },
  options: PiOptions = {},
) {
  const { args = [], mode = ["-p", "go"], settings = { packages: [PACKAGE] }, aside, command } = options;
  const model = await startModel({ aside });
  const env = { ...sandbox.env, ...configurePi(model, sandbox.root, settings), ...options.env };
  const { child, exited } = spawnPi(model, [...args, ...mode], { cwd: sandbox.workspace, env, command });
  t.after(async () => {
    child.kill();
    await exited;
    model.close();
  });
  return { ...model, child, exited, finish: () => model.say("Finished.").then(() => exited) };
}
