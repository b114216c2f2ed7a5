import { resolve } from "node:path";
import * as z from "zod";
import { usageError } from "../../base/errors.ts";
import { count } from "../../base/text.ts";
import { daemonOfEndpoint, type Endpoint } from "../../contract/socket/control.ts";
import { loadSettings } from "../../settings/settings.ts";
import { type LocalContext, localCommand } from "../define.ts";
import { linesOf, move, moved } from "./shared.ts";

const Input = z.strictObject({
  endpoint: z
    .union([z.string().min(1), z.int()])
    .optional()
    .describe("A port on this machine, or an http or ws address."),
  running: z.boolean().optional().describe("The person's own Chrome, through chrome://inspect/#remote-debugging."),
  userDataDir: z
    .string()
    .min(1)
    .optional()
    .describe("With running: that browser's data folder, if it is not the usual."),
  webdriver: z.string().min(1).optional().describe("A Selenium Grid or WebDriver server to take a new browser from."),
  capabilities: z.string().optional().describe('With webdriver: JSON such as {"browserName":"firefox"}.'),
  header: z.array(z.string()).optional().describe('For a hosted browser, as "Name: value".'),
});

export const attach = localCommand({
  name: "attach",
  summary:
    "Move this session to a browser that is already running, here or elsewhere. Closing the session leaves it running.",
  input: Input,
  positionals: ["endpoint"],
  examples: [
    "attach 9222",
    "attach --running",
    "attach wss://host/browser --header 'Authorization: Bearer KEY'",
    "attach --webdriver http://grid:4444",
  ],
  async run(input, context) {
    const endpoint = endpointFor(input, context);
    if (endpoint.kind === "running")
      context.progress("If the browser asks whether to allow remote debugging, a person must answer.");
    const { now, before } = await move(context, daemonOfEndpoint(endpoint, context.caller.session), { endpoint });
    const left = before?.tabs.length && `! left behind: ${count(before.tabs.length, "tab")} in ${before.browser}`;
    const tabs = endpoint.kind === "webdriver" ? [] : linesOf(await context.step("tabs", {}));
    return moved(now, [`attached to ${now.browser}`, ...now.notices, left || undefined, ...tabs]);
  },
  render: ({ text }) => text,
});

function endpointFor(input: z.output<typeof Input>, { home, env, caller }: LocalContext): Endpoint {
  const { endpoint, running, userDataDir, webdriver, capabilities, header } = input;
  const example = { goal: "For example", command: "attach", input: { endpoint: "9222" } };
  if ([endpoint, running || undefined, webdriver].filter((way) => way !== undefined).length !== 1)
    throw usageError("attach needs exactly one of an endpoint, running and webdriver.", example);
  if ((capabilities && !webdriver) || (userDataDir && !running) || (header && running))
    throw usageError(
      "capabilities goes with webdriver, userDataDir with running, and header with an address.",
      example,
    );
  if (running) {
    const settings = loadSettings(home, env, caller.cwd);
    const configured = settings.autoConnect ? settings.userDataDir : undefined;
    return { kind: "running", folder: userDataDir ? resolve(caller.cwd, userDataDir) : configured };
  }
  const headers = Object.fromEntries((header ?? []).map(parseHeader));
  if (!webdriver) return { kind: "debugging", url: addressFor(String(endpoint), /^(http|ws)s?:$/), headers };
  return {
    kind: "webdriver",
    url: addressFor(webdriver, /^https?:$/),
    headers,
    capabilities: parseCapabilities(capabilities),
  };
}

// None of these repeats what it was given, which may hold a key.

function addressFor(given: string, protocols: RegExp): string {
  const withHost = given.replace(/^:?(\d+)$/, "127.0.0.1:$1");
  const url = URL.parse(withHost.includes("://") ? withHost : `http://${withHost}`);
  if (url && protocols.test(url.protocol)) return url.href;
  throw usageError("That is not a port or the address of a browser.", {
    goal: "Write it like 9222 or http://HOST:9222",
  });
}

function parseHeader(line: string): [string, string] {
  const [, name, value = ""] = /^([\w-]+):\s*([ -~]*)$/.exec(line.trim()) ?? [];
  if (name) return [name.toLowerCase(), value];
  throw usageError("A header is not a name, a colon and a value.", {
    goal: "Write it like 'Authorization: Bearer KEY'",
  });
}

function parseCapabilities(text = "{}"): object {
  try {
    return z.record(z.string(), z.unknown()).parse(JSON.parse(text));
  } catch {
    throw usageError("The capabilities are not a JSON object.", { goal: 'Write them like {"browserName":"firefox"}' });
  }
}
