import type { Launch } from "./plan.ts";

/** A browser refuses this port before it opens a socket or asks a proxy. */
const NOWHERE = "https://localhost:1/";

export const NO_BACKGROUND_NETWORKING = [
  // No flag turns off the check for Google accounts or the components that are fetched on demand.
  `--gaia-config-contents=${JSON.stringify({ urls: { list_accounts_url: { url: NOWHERE } } })}`,
  `--component-updater=url-source=${NOWHERE}`,
  "--disable-background-networking",
  "--disable-breakpad",
  "--disable-client-side-phishing-detection",
  "--disable-component-extensions-with-background-pages",
  "--disable-component-update",
  "--disable-default-apps",
  "--disable-domain-reliability",
  "--disable-field-trial-config",
  "--disable-sync",
  "--metrics-recording-only",
  "--no-pings",
];

const NO_PROMPTS = [
  "--disable-hang-monitor",
  "--disable-prompt-on-repost",
  "--disable-search-engine-choice-screen",
  "--hide-crash-restore-bubble",
  "--no-default-browser-check",
  "--no-first-run",
];

/** Pages that nobody is looking at must still run and draw at full speed. */
const NO_THROTTLING = [
  "--disable-background-timer-throttling",
  "--disable-backgrounding-occluded-windows",
  "--disable-ipc-flooding-protection",
  "--disable-renderer-backgrounding",
];

/** Every launch on a profile must agree on these: a mismatch makes the browser delete the profile's cookies. */
const PASSWORD_STORE = ["--password-store=basic", "--use-mock-keychain"];

export const FEATURES_THAT_CALL_HOME = [
  "AutofillServerCommunication",
  "MediaRouter",
  "NetworkTimeServiceQuerying",
  "OptimizationHints",
  "Translate",
];

const DISABLED_FEATURES = [
  ...FEATURES_THAT_CALL_HOME,
  // A page restored from this cache sends no load events and no requests.
  "BackForwardCache",
  // Input is dropped while the last page's picture is held on screen.
  "PaintHolding",
  // A new frame and compositor for each page of a site add a tenth to its load.
  "RenderDocument",
  // After input, it holds the page's timers back until the next frame, and settling waits for those.
  "DeferRendererTasksAfterInput",
  // Each window would start a renderer for an address bar that nobody uses.
  "WebUIOmniboxAimPopup",
  "WebUIOmniboxPopup",
];

/** Loopback is otherwise exempt from a proxy, and WebRTC sends UDP around it. */
const NO_WAY_AROUND_PROXY = [
  "--proxy-bypass-list=<-loopback>",
  "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--webrtc-ip-handling-policy=disable_non_proxied_udp",
];

/** Without these, Edge and Chrome on Windows may start themselves again and leave our pipes behind. */
const NO_RELAUNCH = ["--edge-skip-compat-layer-relaunch", "--do-not-de-elevate"];

/** These hold for any window on the profile, with or without automation. */
export function profileFlags({ folder, isForeignProfile, settings, proxy }: Launch): string[] {
  return [
    `--user-data-dir=${folder}`,
    // Keeps session cookies where the browser does not let us write the preference for that.
    "--restore-last-session",
    // Local storage is otherwise written 5 s or more after a change, and lost if the browser is killed before.
    "--enable-aggressive-domstorage-flushing",
    // The browser refuses to start its sandbox as root.
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ...(settings.acceptInsecureCerts ? ["--ignore-certificate-errors"] : []),
    ...NO_BACKGROUND_NETWORKING,
    ...NO_PROMPTS,
    ...NO_RELAUNCH,
    ...(isForeignProfile ? [] : PASSWORD_STORE),
    `--disable-features=${DISABLED_FEATURES.join()}`,
    ...settings.chromeArgs,
    ...(proxy ? [`--proxy-server=${proxy.server.protocol}//${proxy.server.host}`] : []),
    ...(proxy?.bypass.length ? [`--proxy-bypass-list=${proxy.bypass.join(";")}`] : []),
    ...(proxy?.isCage ? NO_WAY_AROUND_PROXY : []),
  ];
}

export function chromiumFlags(launch: Launch): string[] {
  const { headed, viewport, extensions } = launch.settings;
  return [
    "--remote-debugging-pipe",
    "--no-startup-window",
    "--allow-pre-commit-input",
    `--window-size=${viewport.width},${viewport.height}`,
    ...(headed ? [] : ["--headless", "--hide-scrollbars", "--mute-audio"]),
    ...(extensions.length > 0 ? ["--enable-unsafe-extension-debugging"] : []),
    ...NO_THROTTLING,
    ...profileFlags(launch),
  ];
}
