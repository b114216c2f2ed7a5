import * as z from "zod";
import { NAME } from "../base/session-record.ts";
import { MODES } from "../contract/socket/messages.ts";

const Text = z.string().min(1);
const Milliseconds = z.int().min(100).max(3_600_000);
const Pixels = z.int().min(100).max(10_000);

export const Settings = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal(1).default(1),
  mode: z.enum(MODES).optional().describe("The mode of a new session; persistent if unset. TILLER_MODE beats it."),
  profile: z
    .string()
    .regex(NAME, "Use up to 64 letters, digits, dots, dashes and underscores")
    .optional()
    .describe("The profile of sessions that are not named; default if unset. TILLER_PROFILE beats it."),
  browserUrl: z
    .url({ protocol: /^https?$/ })
    .optional()
    .describe("Attach new sessions to this debugging address, such as http://127.0.0.1:9222."),
  wsEndpoint: z
    .url({ protocol: /^wss?$/ })
    .optional()
    .describe("Attach new sessions to this debugging socket."),
  endpointHeaders: z.record(z.string(), z.string()).optional().describe("Headers for browserUrl or wsEndpoint."),
  autoConnect: z.boolean().default(false).describe("Attach new sessions to the person's running Chrome."),
  executablePath: Text.optional().describe("The browser to launch. CHROME_PATH beats it."),
  defaultBrowser: Text.optional().describe(
    'A kind such as "edge" or "firefox", a key of browsers, or "system". TILLER_BROWSER beats it.',
  ),
  browsers: z
    .record(z.string(), z.strictObject({ executablePath: Text, kind: Text.optional() }))
    .default({})
    .describe("Browsers by a name of your own."),
  channel: z.enum(["stable", "beta", "dev", "canary"]).optional().describe("Which Google Chrome to launch."),
  userDataDir: Text.optional().describe("A profile folder to use in place of the profile default."),
  proxy: z
    .strictObject({ server: Text, bypass: z.array(Text).optional() })
    .optional()
    .describe('Such as {"server": "http://proxy:3128", "bypass": ["*.internal"]}.'),
  acceptInsecureCerts: z.boolean().default(false).describe("Load pages whose certificate is not trusted."),
  extensions: z.array(Text).default([]).describe("Folders of unpacked extensions to load."),
  initScripts: z.array(Text).default([]).describe("Script files to run in every page before its own."),
  ffmpegPath: Text.optional().describe("The ffmpeg that makes videos, if not the one on the PATH."),
  headed: z.boolean().default(false).describe("Show the browser's window."),
  viewport: z.strictObject({ width: Pixels, height: Pixels }).default({ width: 1280, height: 720 }),
  chromeArgs: z.array(z.string()).default([]).describe("More flags for the browser."),
  searxngUrl: z.url().optional().describe("The SearXNG instance for web search. SEARXNG_URL beats it."),
  visionModel: z.string().optional().describe("In Pi, the model for analyze-screenshot, as provider/id."),
  redactNetworkHeaders: z
    .boolean()
    .default(true)
    .describe("Hide credential headers, cookie values and token-like values in addresses and bodies."),
  allowedUrlPattern: z.array(z.string()).optional().describe("URL patterns; nothing else can be reached."),
  blockedUrlPattern: z.array(z.string()).optional().describe("URL patterns that cannot be reached, even if allowed."),
  maxUploadMiB: z.number().positive().default(50).describe("The size of the largest file that can be uploaded."),
  secretStore: z
    .enum(["keyring", "file"])
    .default("keyring")
    .describe("Where new secrets go. A private file is used anyway where there is no keyring."),
  timeouts: z
    .strictObject({ command: Milliseconds.optional(), navigation: Milliseconds.optional() })
    .default({})
    .describe("In milliseconds, for a command that is given no timeout. Both are 8000 if unset."),
  artifactFolder: Text.optional().describe("Keep screenshots, downloads and the like in its subfolder tiller."),
  idleMinutes: z.number().positive().max(10_080).default(30).describe("How long an unused session stays open."),
});

export type Settings = z.output<typeof Settings>;

export type SettingName = keyof Settings;

export const SETTING_NAMES = Object.keys(Settings.shape).filter(
  (name) => name !== "$schema" && name !== "version",
) as SettingName[];

/** A browser takes these only as it starts. */
export const LAUNCH_SETTINGS: SettingName[] = [
  "executablePath",
  "defaultBrowser",
  "browsers",
  "channel",
  "userDataDir",
  "proxy",
  "acceptInsecureCerts",
  "extensions",
  "initScripts",
  "headed",
  "viewport",
  "chromeArgs",
  "allowedUrlPattern",
  "blockedUrlPattern",
  "artifactFolder",
];

/** These limit what an agent may do, so they are the person's alone and no project sets them. */
export const PROTECTIVE_SETTINGS: SettingName[] = [
  "allowedUrlPattern",
  "blockedUrlPattern",
  "redactNetworkHeaders",
  "maxUploadMiB",
  "secretStore",
  "artifactFolder",
];

/** Each says which browser a new session gets, so a file that sets one replaces all of them from the files below it. */
export const ROUTE_SETTINGS: SettingName[] = ["profile", "userDataDir", "browserUrl", "wsEndpoint", "autoConnect"];

export function jsonSchema(): object {
  return { title: "Tiller's settings", ...z.toJSONSchema(Settings, { io: "input", target: "draft-7" }) };
}
