import * as z from "zod";
import { tillerError, usageError } from "../../base/errors.ts";
import { clip, count, quote } from "../../base/text.ts";
import { maskByPlace } from "../../policy/masking/by-place.ts";
import { Masker } from "../../policy/masking/masker.ts";
import { showUrl } from "../../tab/happenings.ts";
import { type PageContext, pageCommand } from "../define.ts";
import { dispatcherFor } from "./dispatcher.ts";
import { cookiesFor, toOrigin, toWebUrl } from "./shared.ts";

const MAX_BODY_MIB = 10;
const TEXT_TYPE = /^$|^text\/|json|xml|javascript|urlencoded|yaml/i;
const SHOWN_HEADERS = ["content-type", "location", "www-authenticate", "retry-after"];
const common = { uses: "own tab" as const, skipsFirstLook: true };

const Request = z.strictObject({
  url: z.string().min(1),
  method: z
    .string()
    .regex(/^[a-z]+$/i, "That is not a method")
    .optional()
    .describe("By default GET, or POST with a body."),
  header: z.array(z.string()).optional().describe('"Name: value"; give it again for another.'),
  body: z.string().optional().describe("Sent as JSON if it is JSON, unless a header says otherwise."),
});
type Request = z.output<typeof Request>;

const methodOf = ({ method, body }: Request): string => method?.toUpperCase() ?? (body === undefined ? "GET" : "POST");

export const requests = [
  pageCommand({
    name: "request",
    summary: "Send one HTTP request with the browser's cookies, and show the response. Follows no redirect.",
    input: Request,
    positionals: ["url"],
    examples: ["request localhost:3000/api/me", `request localhost:3000/api/notes --body '{"text":"hi"}'`],
    ...common,
    printsValue: true,
    needs: (input, { cwd }) => ({
      tier: "full",
      reaches: "signed-in requests",
      purpose: `send signed-in ${methodOf(input)} requests`,
      url: toWebUrl(input.url, cwd),
      details: [
        `Request: ${methodOf(input)} ${toWebUrl(input.url, cwd)}`,
        ...(input.body ? [`Body: ${quote(clip(maskByPlace(input.body, "request"), 500))}`] : []),
      ],
    }),
    async run(input, context) {
      const { signal } = context.operation;
      const request = await prepare(input, context);
      const dispatcher = await dispatcherFor(new URL(request.url), context.settings);
      try {
        context.operation.inputSent = !["GET", "HEAD"].includes(request.method);
        const response = await fetch(request, { signal, dispatcher });
        const headers = { ...Object.fromEntries(response.headers) };
        if (headers["set-cookie"]) headers["set-cookie"] = response.headers.getSetCookie().join("\n");
        context.secrets.addFromHeaders(headers);
        const bytes = await bodyOf(response);
        const isText = TEXT_TYPE.test(headers["content-type"] ?? "");
        const masker = new Masker(context.secrets);
        const body = isText ? masker.text(new TextDecoder().decode(bytes), { source: "response" }) : undefined;
        return { status: response.status, headers: masker.headers(headers), bytes: bytes.length, body };
      } catch (error) {
        signal.throwIfAborted();
        if (!(error instanceof TypeError)) throw error;
        const { code, message = error.message } = (error.cause ?? {}) as NodeJS.ErrnoException;
        const remedy = { goal: "Check the address and the server" };
        throw tillerError("navigation", `Cannot reach ${showUrl(request.url)}: ${code ?? message}.`, remedy);
      } finally {
        void dispatcher?.destroy();
      }
    },
    render: ({ status, headers, bytes, body }) =>
      [
        `${status}, ${count(bytes, "byte")}`,
        ...SHOWN_HEADERS.flatMap((name) => (headers[name] ? `${name}: ${quote(headers[name])}` : [])),
        ...(body ? body.trimEnd().split(/\r?\n/) : []).map((line) => `> ${line}`),
      ].join("\n"),
  }),
  pageCommand({
    name: "http-auth",
    summary: "Answer one origin's HTTP authentication in all of this session's tabs. Kept in memory only.",
    input: z.strictObject({ origin: z.string().min(1), username: z.string(), password: z.string() }),
    positionals: ["origin", "username", "password"],
    stdin: "password",
    examples: ["http-auth localhost:3000 admin 'correct horse'"],
    ...common,
    needs: ({ origin }, { cwd }) => ({
      tier: "act",
      reaches: "signed-in requests",
      url: toOrigin(origin, cwd),
      anyTab: true,
    }),
    async run({ origin: given, username, password: line }, { sites, caller, secrets, turn }) {
      const [origin, password] = [toOrigin(given, caller.cwd), line.replace(/\r?\n$/, "")];
      secrets.addValue(password);
      secrets.addValue(basic(username, password));
      await turn.wait(sites.setCredentials(origin, { username, password }));
      return { origin, username };
    },
    render: ({ origin, username }) => `will answer ${origin} as ${quote(username)} when it asks`,
  }),
  pageCommand({
    name: "http-auth clear",
    summary: "Stop answering an origin's HTTP authentication. The browser remembers a sign-in until it closes.",
    input: z.strictObject({ origin: z.string().min(1) }),
    positionals: ["origin"],
    examples: ["http-auth clear localhost:3000"],
    ...common,
    needs: () => ({ tier: "act", anyTab: true }),
    async run({ origin: given }, { sites, caller, turn }) {
      const origin = toOrigin(given, caller.cwd);
      const had = sites.credentialsFor(origin) !== undefined;
      await turn.wait(sites.setCredentials(origin, undefined));
      return { origin, had };
    },
    render: ({ origin, had }) => (had ? `forgot the credentials for ${origin}` : `${origin} had no credentials`),
  }),
];

const basic = (username: string, password: string): string => Buffer.from(`${username}:${password}`).toString("base64");

async function prepare(input: Request, context: PageContext): Promise<globalThis.Request> {
  const { body, header = [] } = input;
  const url = toWebUrl(input.url, context.caller.cwd);
  const credentials = context.sites.credentialsFor(new URL(url).origin);
  const cookies = await cookiesFor(context, [url]);
  const headers: Record<string, string> = {};
  if (cookies.length > 0) headers.cookie = cookies.map(({ name, value }) => `${name}=${value}`).join("; ");
  if (credentials) headers.authorization = `Basic ${basic(credentials.username, credentials.password)}`;
  if (/^\s*[{[]/.test(body ?? "")) headers["content-type"] = "application/json";
  for (const line of header) {
    const [, name, value = ""] = /^([\w-]+):\s*(.*)$/.exec(line) ?? [];
    if (!name)
      throw usageError("A header is not a name, a colon and a value.", { goal: "Write it like 'Accept: */*'" });
    headers[name.toLowerCase()] = value;
  }
  context.secrets.addFromHeaders(headers);
  context.secrets.addFromUrl(url);
  if (body) context.secrets.addFromText(body, "request");
  try {
    return new globalThis.Request(url, { method: methodOf(input), headers, body, redirect: "manual" });
  } catch (error) {
    throw usageError(`That request cannot be sent: ${(error as Error).message}`, { goal: "Correct it" });
  }
}

async function bodyOf(response: Response): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    chunks.push(chunk);
    size += chunk.length;
    if (size <= MAX_BODY_MIB * 2 ** 20) continue;
    const message = `The response (${response.status}) is over ${MAX_BODY_MIB} MiB.`;
    const remedy = { goal: "Download it", command: "open", input: { url: response.url } };
    throw tillerError("too-large", message, remedy);
  }
  return Buffer.concat(chunks);
}
