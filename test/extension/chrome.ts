// The person's browser: headed Chromium under Xvfb with the built extension, and none of the flags that make
// background tabs easy. The person's own doings, and the checks from outside, go over a pipe that Tiller knows nothing of.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import { connectedProfiles } from "../../src/base/chrome-profiles.ts";
import { CdpConnection } from "../../src/drivers/cdp/connection.ts";
import { pipeTransport } from "../../src/drivers/cdp/transport.ts";
import { eventually } from "../support/eventually.ts";

const DIST = join(import.meta.dirname, "../../dist");

export async function startDisplay() {
  const xvfb = spawn("Xvfb", ["-noreset", "-displayfd", "3", "-screen", "0", "1600x1000x24", "-nolisten", "tcp"], {
    stdio: ["ignore", "ignore", "ignore", "pipe"],
  });
  const [number] = await Promise.race([
    once(xvfb.stdio[3] as Readable, "data"),
    once(xvfb, "error").then(([error]) => assert.fail(error)),
  ]);
  return { name: `:${String(number).trim()}`, stop: () => xvfb.kill() };
}

type Environment = NodeJS.ProcessEnv & Record<"HOME" | "TILLER_HOME" | "CHROME_PATH", string>;

export async function startChrome(env: Environment, display: string, flags: string[] = []) {
  const folder = join(env.HOME, "chrome-data");
  mkdirSync(folder, { recursive: true });
  const install = [join(DIST, "tiller.cjs"), "extension", "install", "--user-data-dir", folder, "--json"];
  const { id, path } = JSON.parse(execFileSync(process.execPath, install, { env, encoding: "utf8" })).data;
  const common = [
    `--user-data-dir=${folder}`,
    `--load-extension=${path}`,
    ...["--no-first-run", "--no-default-browser-check", "--password-store=basic", "--window-size=1400,900"],
    ...["--disable-background-networking", "--disable-component-update", "--disable-gpu"],
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ...flags,
  ];
  // A browser that is started from the desktop does not know TILLER_HOME.
  const desktop = { ...env, TILLER_HOME: undefined, DISPLAY: display };
  const child = spawn(env.CHROME_PATH, [...common, "--remote-debugging-pipe", "about:blank"], {
    env: desktop,
    stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
  });
  const exited = once(child, "exit");
  const { root } = new CdpConnection(pipeTransport(child.stdio[3] as Writable, child.stdio[4] as Readable));
  const origin = `chrome-extension://${id}`;
  const targets = async () => (await root.send("Target.getTargets")).targetInfos;

  async function attachTo(targetId: string) {
    const session = root.child((await root.send("Target.attachToTarget", { targetId, flatten: true })).sessionId);
    async function run<Args extends unknown[], Result>(
      work: (...args: Args) => Result,
      ...args: Args
    ): Promise<Awaited<Result>> {
      const expression = `(${work})(...${JSON.stringify(args)})`;
      const options = { expression, awaitPromise: true, returnByValue: true, userGesture: true };
      const { result, exceptionDetails } = await session.send("Runtime.evaluate", options);
      if (exceptionDetails) throw new Error(exceptionDetails.exception?.description);
      return result.value;
    }
    return { session, run };
  }

  const known = new Set<string | undefined>();
  /** The next profile to connect. Its popup is open in a background tab, where the browser's own API is at hand. */
  async function nextProfile() {
    const worker = await eventually(async () => {
      const found = (await targets()).find(
        (one) => one.url === `${origin}/worker.js` && !known.has(one.browserContextId),
      );
      assert.ok(found, "the extension did not start");
      return found;
    });
    const { browserContextId, targetId } = worker;
    known.add(browserContextId);
    const inWorker = await attachTo(targetId);
    await eventually(() => inWorker.run(() => chrome.tabs.create({ url: "popup.html", active: false })));
    await root.send("Target.detachFromTarget", { targetId });
    const pageAt = (url: string) =>
      eventually(async () => {
        const found = (await targets()).find((one) => one.url === url && one.browserContextId === browserContextId);
        assert.ok(found, `no page at ${url}`);
        return attachTo(found.targetId);
      });
    const popup = await pageAt(`${origin}/popup.html`);
    await popup.session.send("Emulation.setFocusEmulationEnabled", { enabled: true });
    const text = () => popup.run(() => document.body.innerText);
    const shows = (pattern: RegExp) => eventually(async () => assert.match(await text(), pattern));
    await shows(/^Connected/m);
    const profileId = await popup.run(() => document.getElementById("id")?.textContent);
    await eventually(() => assert.ok(connectedProfiles(env.TILLER_HOME).some((one) => one.id === profileId)));
    const press = (name: string) =>
      eventually(() =>
        popup.run((name) => {
          const named = (button: HTMLElement) =>
            button.checkVisibility() && (button.ariaLabel ?? button.textContent) === name;
          const button = [...document.querySelectorAll("button")].find(named);
          if (!button) throw new Error(`There is no button ${name}.`);
          button.click();
        }, name),
      );
    return {
      id: profileId,
      popup: { ...popup, text, shows, press },
      pageAt,
      /** Runs where the `chrome` API is. */
      api: popup.run,
      tabs: (query = {}) => popup.run((query) => chrome.tabs.query(query), query),
      async openTab(url: string, active = true) {
        const { id = -1 } = await popup.run((url, active) => chrome.tabs.create({ url, active }), url, active);
        await eventually(async () =>
          assert.equal((await popup.run((id) => chrome.tabs.get(id), id)).status, "complete"),
        );
        return id;
      },
      async turn(name: string, isOn = true) {
        const flip = (name: string, isOn: boolean) =>
          document.querySelector<HTMLElement>(`[name=${name}]${isOn ? ":not(:checked)" : ":checked"}`)?.click();
        await popup.run(flip, name, isOn);
        await eventually(async () => {
          const { profile } = await popup.run(() =>
            chrome.storage.local.get<{ profile: { switches: string[] } }>("profile"),
          );
          assert.equal(profile.switches.includes(name), isOn);
        });
      },
    };
  }

  return {
    root,
    origin,
    targets,
    profile: await nextProfile(),
    addProfile(name: string) {
      spawn(env.CHROME_PATH, [...common, `--profile-directory=${name}`, "about:blank"], {
        env: desktop,
        stdio: "ignore",
      });
      return nextProfile();
    },
    async stop() {
      root.send("Browser.close").catch(() => {});
      await exited;
      await eventually(() => assert.deepEqual(connectedProfiles(env.TILLER_HOME), []));
    },
  };
}
