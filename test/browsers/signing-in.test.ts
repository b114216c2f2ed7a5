import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { shortHash } from "../../src/base/paths.ts";
import { eventually } from "../support/eventually.ts";
import { openPage } from "../support/page.ts";
import { sandboxFor } from "../support/sandbox.ts";
import { serve } from "../support/site.ts";
import { startScreen, without } from "./support.ts";

const FORM = `<title>Sign in</title><form method="post" action="/signed"><input aria-label="Name"><input type="password" aria-label="Password" autofocus><button>Go</button></form>`;
const redirect = (location: string) => (_, response) => response.writeHead(302, { location }).end();
const html =
  (status: number, body: string, headers = {}) =>
  (_, response) =>
    response.writeHead(status, { "content-type": "text/html", ...headers }).end(body);

/** Its login is a session cookie. */
const APP = {
  "/inbox": (request, response) =>
    (request.headers.cookie?.includes("sid=") ? html(200, "<title>Inbox</title>3 messages") : redirect("/login"))(
      request,
      response,
    ),
  "/login": FORM,
  "/signed": html(200, "<title>Welcome</title>", { "set-cookie": "sid=ada-1234567" }),
  "/notes": "<title>Notes</title>",
  "/guarded": html(403, "<title>Just a moment...</title>", { "cf-mitigated": "challenge" }),
};

test("walls are named, and a login form that the agent came for is not one", async (t) => {
  const { site, say } = await openPage(t, `<a href="/inbox">Mail</a><a href="/inbox">Log in</a>`, {
    ...APP,
    "/sso": redirect("/login"),
    "/logout": redirect("/login"),
    "/docs": redirect("/accounts/signin"),
    "/accounts/signin": `<input aria-label="Email"><button>Next</button>`,
    "/private": html(401, FORM),
    "/robots": html(429, "<p>Our systems have detected unusual traffic."),
    "/article": "<title>Are you a robot?</title><p>Sites ask you to verify you are human.",
    "/contact": `<input aria-label="Name"><input aria-label="Mail">I am not a robot<iframe src="/captcha"></iframe>`,
    "/captcha": "puzzle",
    "/moved": redirect("/notes"),
  });
  const expected = {
    inbox: "login wall",
    docs: "login wall",
    private: "login wall",
    guarded: "bot challenge",
    robots: "bot challenge",
  };
  for (const path of [...Object.keys(expected), "login", "sso", "logout", "article", "contact", "moved"]) {
    const answer = await say("open", { url: `${site.url}/${path}`, quiet: true });
    assert.equal(/^! (login wall|bot challenge).*switch-mode.*persistent/m.exec(answer)?.[1], expected[path], path);
  }
  for (const [name, isWall] of [
    ["Mail", true],
    ["Log in", false],
  ]) {
    await say("open", { url: site.url });
    assert.equal(/login wall/.test(await say("click", { target: `link "${name}"` })), isWall, name);
  }
});

test("a person signs in mid-work, and the login outlasts a window, a killed daemon and a close", {
  skip: without("Xvfb", "xdotool"),
}, async (t) => {
  const screen = await startScreen();
  const sandbox = sandboxFor(t, { firefox: false });
  t.after(screen.stop);
  const { tiller, cli } = sandbox;
  const site = await serve(t, APP);
  const other = (...args: string[]) => tiller("--session", "other", "--profile", "default", ...args);
  const inbox = `${site.url}/inbox`;
  async function closeWindow(title: string, finished: Promise<unknown>) {
    await screen.xdotool("windowfocus", await screen.windowNamed(title), "key", "ctrl+shift+w");
    return finished;
  }

  assert.match(await tiller("--mode", "fresh", "open", inbox), /login wall.*tiller switch-mode persistent/);
  assert.match(
    await tiller("switch-mode", "persistent", "--remember-site"),
    /profile default[\s\S]*login wall.*tiller reauth/,
  );
  await other("open", `${site.url}/notes`);
  assert.match((await cli(["reauth"])).stderr, /no screen/);
  sandbox.env.DISPLAY = screen.DISPLAY;

  assert.match(await closeWindow("Sign in", tiller("reauth")), /even after the person had the window/);
  assert.match((await cli(["reauth"])).stderr, /has had the window/);

  const signingIn = tiller("reauth", "--plain", "--again");
  const window = await screen.windowNamed("Sign in");
  assert.match(await tiller("status"), /A person is signing in/);
  await assert.rejects(other("snapshot"), /A person is signing in/);
  assert.doesNotMatch(
    readFileSync(`/proc/${sandbox.browserPids().at(-1)}/cmdline`, "utf8"),
    /remote-debugging|headless/,
  );
  await eventually(async () => {
    await screen.xdotool("windowfocus", window, "key", "Return");
    assert.notEqual(site.saw("/signed").length, 0);
  });
  assert.match(await closeWindow("Welcome", signingIn), /"Inbox"/);
  assert.match(site.saw("/inbox").at(-1).headers["user-agent"], /Headless/);
  assert.match(await other("snapshot"), /was restarted[\s\S]*t1 "Notes"/);

  assert.match(await tiller("switch-mode", "persistent", "--headed"), /a headed browser/);
  await screen.windowNamed("Inbox|Notes");
  process.kill(sandbox.daemonPid("profile-default"), "SIGKILL");
  await eventually(async () => assert.match(await tiller("status"), /was killed/));
  assert.match(await tiller("open", inbox), /"Inbox"/);
  await tiller("close");
  await tiller("config", "set", "mode", "fresh");
  assert.match(await tiller("open", inbox), /"Inbox"/, "the site is remembered");
});

test("profiles and sessions are managed, and an unreadable profile is never deleted", async (t) => {
  const { tiller, cli, home, root } = sandboxFor(t);
  const folder = (name: string) => join(home, "profiles", name);
  mkdirSync(folder(""));
  for (const name of ["default", "broken"]) writeFileSync(folder(name), "kept");

  const refused = await cli(["--profile", "broken", "open", "about:blank"]);
  assert.match(refused.stderr, /profile cannot be used.*broken[\s\S]*move it away/);
  assert.match(await tiller("open", "about:blank"), /default profile could not be read/);
  const aside = readdirSync(folder("")).find((name) => name.startsWith("default.unreadable"));
  for (const name of [aside, "broken"]) assert.equal(readFileSync(folder(name), "utf8"), "kept");

  await tiller("sessions", "rename", "default", "checkout");
  assert.match(
    await tiller("sessions", "show", "checkout"),
    /checkout is open: mode persistent, profile default.*\nt1 about:blank current/,
  );
  assert.match(await tiller("--session", "checkout", "tabs"), /^t1 /);
  assert.match(await tiller("status"), /default is not open.\n1 other session/);

  await tiller("profiles", "create", "work");
  assert.match(await tiller("profiles"), /broken unreadable\ndefault .* in use by checkout\n.*\nwork /);
  assert.match((await cli(["profiles", "remove", "default"])).stderr, /in use/);
  assert.match((await cli(["profiles", "remove", ".."])).stderr, /no profile/);
  const inSnap = (name: string) => join(root, "snap/chromium/common", `tiller-${shortHash(home)}`, "profiles", name);
  for (const name of ["work", "snapped"]) mkdirSync(inSnap(name), { recursive: true });
  assert.match(await tiller("profiles"), /^snapped last used/m);
  await tiller("profiles", "remove", "work");
  assert.deepEqual([folder("work"), inSnap("work"), folder("default")].map(existsSync), [false, false, true]);
});

test("a plain window may be closed at once, but not hand its page to another browser on the profile", async (t) => {
  const { cli, root, home } = sandboxFor(t, { firefox: false });
  const env = { CHROME_PATH: join(root, "brief"), DISPLAY: ":0" };
  writeFileSync(env.CHROME_PATH, "#!/bin/sh\n", { mode: 0o755 });
  assert.match((await cli(["setup"], { env })).stdout, /the window was closed/);

  symlinkSync(`some-host-${process.pid}`, join(home, "profiles/default/SingletonLock"));
  assert.match((await cli(["setup"], { env })).stderr, /another browser has this profile open/);
});
