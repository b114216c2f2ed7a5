import { tillerError } from "../../base/errors.ts";
import { profileFolder } from "../../base/paths.ts";
import { HEADED_FRESH_DAEMON, profileOfDaemon } from "../../base/session-record.ts";
import type { RunningBrowser } from "../../browsers/launch.ts";
import { requireReadable } from "../../browsers/profile.ts";
import { daemonOfEndpoint, type Endpoint } from "../../contract/socket/control.ts";
import type { Mode } from "../../contract/socket/messages.ts";
import type { PageDriver } from "../../drivers/driver.ts";
import type { Cage } from "../../policy/cage.ts";
import type { BrowserKind } from "../../policy/permissions.ts";
import { endpointOf, forProfile, requireFolderOf } from "../../settings/destination.ts";
import type { Settings } from "../../settings/settings.ts";
import { launchCaged } from "./caged-browser.ts";

/** What the call that needs the browser has to do with it. */
export interface LaunchContext {
  /** The latest `attach` gave this endpoint. */
  endpoint?: Endpoint;
  namesProfile?: boolean;
  /** Comes when nobody is waiting for the browser any more. */
  abandoned?: AbortSignal;
  /** Adds a line to that call's answer. */
  notify(line: string): void;
}

/** Where an engine gets its browser: it is launched, attached to, or handed over by the process that holds the engine. */
export interface BrowserSource {
  /** Decides the permissions. In any but `own`, the engine puts the cage's interceptor on each page that it uses. */
  readonly kind: BrowserKind;
  /** In `fresh`, each session gets a context of its own. */
  readonly mode: Mode;
  /** The daemon stays when its last session closes, because no client could start it again. */
  readonly isResident?: boolean;
  /**
   * Called when a session needs the browser and none has it. The result's `close` is called when the last session
   * closes, and must leave running a browser that it did not launch. It may give the same driver each time.
   * If that driver has `otherTabs`, sessions list those and take the ones that they use.
   */
  open(settings: Settings, cage: Cage | undefined, launchContext: LaunchContext): Promise<RunningBrowser>;
  /** Leaves out the settings that do not concern this browser. */
  select?(settings: Settings): Settings;
  /** For a person, as in "the browser at http://127.0.0.1:9222". */
  describe?(settings: Settings): string;
  /** For a source that knows at every moment. Otherwise the list that was made before the command decides. */
  isOnScreen?(page: PageDriver): boolean;
}

export function launchedSource(home: string, daemon: string): BrowserSource {
  const profile = profileOfDaemon(daemon);
  return {
    kind: "own",
    mode: profile ? "persistent" : "fresh",
    select: (settings) =>
      forProfile(daemon === HEADED_FRESH_DAEMON ? { ...settings, headed: true } : settings, profile),
    describe: ({ headed }) => `a ${headed ? "headed" : "headless"} browser that Tiller launched`,
    async open(settings, cage, launchContext) {
      if (settings.headed) requireDisplay();
      if (profile) checkProfile(home, profile, settings, launchContext);
      return launchCaged(home, profile, settings, cage);
    },
  };
}

export function checkProfile(home: string, profile: string, settings: Settings, launchContext: LaunchContext): void {
  requireFolderOf(profile, settings);
  const folder = settings.userDataDir ?? profileFolder(home, profile);
  const movedTo = requireReadable(folder, profile === "default" && !launchContext.namesProfile);
  if (movedTo)
    launchContext.notify(`! the default profile could not be read, so a new one has no logins; the old is ${movedTo}`);
}

export function requireDisplay(): void {
  if (process.platform !== "linux" || process.env.DISPLAY || process.env.WAYLAND_DISPLAY) return;
  throw tillerError(
    "no-browser",
    "There is no screen to show a window on: neither DISPLAY nor WAYLAND_DISPLAY is set.",
    {
      goal: "Run it on a desktop, or sign in elsewhere and bring the login here with state save and state load",
    },
  );
}

export function attachedSource(home: string, daemon: string, kind: Endpoint["kind"]): BrowserSource {
  let label = "a browser that is no longer attached";
  return {
    kind: kind === "running" ? "person's" : "endpoint",
    mode: "existing",
    describe: () => label,
    async open(settings, _, launchContext) {
      const configured = endpointOf(settings);
      const endpoint =
        launchContext.endpoint ?? (configured && daemonOfEndpoint(configured, "") === daemon ? configured : undefined);
      if (!endpoint) {
        throw tillerError("browser-lost", "This session was attached to a browser, and that connection has ended.", {
          goal: "Attach again, or go back to Tiller's own browser",
          command: "close",
        });
      }
      const attached = await (await import("../../browsers/attach.ts")).attachBrowser(
        home,
        endpoint,
        settings,
        launchContext.abandoned,
      );
      label = attached.label;
      return attached;
    },
  };
}
