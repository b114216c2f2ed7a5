// The browsers that Tiller can drive, and where each system keeps them.

export interface Kind {
  /** Its names on the PATH. */
  commands: string[];
  linux?: string[];
  /** The application's name, and its executable's where that differs. */
  mac: [application: string, executable?: string];
  /** These paths are tried under each folder for programs. */
  windows: string[];
  /** Recognises it in a path, or in the id that a system gives its default browser. */
  mark: RegExp;
}

const chromeChannel = (name: string, linuxName: string, windowsName: string): Kind => ({
  commands: [`google-chrome-${linuxName}`],
  linux: [`/opt/google/chrome-${linuxName}/chrome`],
  mac: [`Google Chrome ${name}`],
  windows: [`Google\\Chrome ${windowsName}\\Application\\chrome.exe`],
  mark: new RegExp(`chrome\\W(${name}|${linuxName}|${windowsName})\\b`, "i"),
});

/** The kinds are in the order of preference. */
export const KINDS = {
  chromium: {
    commands: ["chromium", "chromium-browser"],
    linux: ["/usr/bin/chromium", "/usr/bin/chromium-browser", "/snap/bin/chromium"],
    mac: ["Chromium"],
    windows: ["Chromium\\Application\\chrome.exe"],
    mark: /chromium/i,
  },
  chrome: {
    commands: ["google-chrome", "google-chrome-stable", "chrome"],
    linux: ["/opt/google/chrome/chrome"],
    mac: ["Google Chrome"],
    windows: ["Google\\Chrome\\Application\\chrome.exe"],
    mark: /google\Wchrome\b(?!\W(beta|dev|unstable|canary|sxs)\b)/i,
  },
  edge: {
    commands: ["microsoft-edge", "microsoft-edge-stable", "msedge"],
    linux: ["/opt/microsoft/msedge/msedge"],
    mac: ["Microsoft Edge"],
    windows: ["Microsoft\\Edge\\Application\\msedge.exe"],
    mark: /microsoft\Wedge|msedge/i,
  },
  brave: {
    commands: ["brave-browser", "brave"],
    linux: ["/opt/brave.com/brave/brave", "/snap/bin/brave"],
    mac: ["Brave Browser"],
    windows: ["BraveSoftware\\Brave-Browser\\Application\\brave.exe"],
    mark: /brave/i,
  },
  "chrome-beta": chromeChannel("Beta", "beta", "Beta"),
  "chrome-dev": chromeChannel("Dev", "unstable", "Dev"),
  "chrome-canary": chromeChannel("Canary", "canary", "SxS"),
  vivaldi: {
    commands: ["vivaldi", "vivaldi-stable"],
    linux: ["/opt/vivaldi/vivaldi"],
    mac: ["Vivaldi"],
    windows: ["Vivaldi\\Application\\vivaldi.exe"],
    mark: /vivaldi/i,
  },
  opera: {
    commands: ["opera"],
    linux: ["/usr/bin/opera", "/snap/bin/opera"],
    mac: ["Opera"],
    windows: ["Programs\\Opera\\opera.exe", "Opera\\opera.exe"],
    mark: /\bopera(\b|_|software)/i,
  },
  yandex: {
    commands: ["yandex-browser", "yandex-browser-stable"],
    linux: ["/opt/yandex/browser/yandex-browser"],
    mac: ["Yandex"],
    windows: ["Yandex\\YandexBrowser\\Application\\browser.exe"],
    mark: /yandex/i,
  },
  firefox: {
    commands: ["firefox", "firefox-esr"],
    linux: ["/usr/bin/firefox", "/usr/bin/firefox-esr", "/opt/firefox/firefox", "/snap/bin/firefox"],
    mac: ["Firefox", "firefox"],
    windows: ["Mozilla Firefox\\firefox.exe"],
    mark: /firefox/i,
  },
} satisfies Record<string, Kind>;

export type KindName = keyof typeof KINDS;

export const KIND_NAMES = Object.keys(KINDS) as KindName[];

export const isKind = (name: string): name is KindName => Object.hasOwn(KINDS, name);

/** Tells the kind from the id of a system's default browser, or from an executable's path. */
export function kindOf(idOrPath: string): KindName | undefined {
  const marked = (text: string): KindName | undefined => KIND_NAMES.find((kind) => KINDS[kind].mark.test(text));
  const byName = marked(idOrPath.split(/[\\/]/).at(-1) ?? "");
  // A folder tells only for an executable that many browsers have: any project may be called `firefox`.
  return (
    byName ??
    (/[\\/](chrome|browser\.exe|chrome\.exe)$/i.test(idOrPath) ? marked(idOrPath.replace(/firefox/gi, "")) : undefined)
  );
}
