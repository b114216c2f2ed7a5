// Real sign-ins, measured both ways: no secret is in any output, and nothing but a secret is changed.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { skipWithoutGitea, startGitea } from "../apps/gitea.ts";
import { startDjango, startJupyterLab } from "../apps/python-apps.ts";
import { sharedSandbox } from "./support.ts";

const sandbox = sharedSandbox();
const PATIENT = { timeout: 120_000 };
const LOOKS: [string, object?][] = [
  ["snapshot", { all: true }],
  ["read", { all: true, links: true }],
  ["links", { all: true }],
  ["forms"],
  ["console", { earlier: true, all: true }],
  ["events", { earlier: true, all: true }],
  ["triage"],
  ["eval", { expression: "[document.cookie, { ...localStorage }, { ...sessionStorage }, window.config]" }],
  ["save", { format: "html" }],
  ["save", { format: "mhtml" }],
];
/** What the page itself takes for its CSRF token, whatever Tiller does. */
const CSRF_TOKENS = `[...document.querySelectorAll("[name=_csrf], [name=csrfmiddlewaretoken], [name=_xsrf]")].map((field) => field.value)
  .concat(window.config?.csrfToken ?? []).join(" ")`;

/** What stands in `whole` where `masked` has a mask. It fails if they differ anywhere else. */
function hiddenParts(whole: string, masked: string): string[] {
  if (whole === masked) return [];
  const [first, ...rest] = masked.split("***");
  assert.ok(
    whole.startsWith(first),
    `this has changed: ${first.slice([...first].findIndex((_, at) => first[at] !== whole[at])).slice(0, 200)}`,
  );
  let at = first.length;
  const parts = rest.map((kept) => {
    const next = kept === "" ? whole.length : whole.indexOf(kept, at);
    assert.notEqual(next, -1, `this has changed: ${kept.slice(0, 200)}`);
    const part = whole.slice(at, next);
    at = next + kept.length;
    return part;
  });
  assert.equal(at, whole.length, "the end has changed");
  return parts.filter((part) => part !== "***");
}

function visitor(t, signInCookies: RegExp, ...planted: string[]) {
  const agent = sandbox.agent(t);
  const secrets = new Set(planted);
  const outputs: [what: string, text: string][] = [];
  const hidden: string[] = [];
  let compared = 0;

  async function call(command: string, input?: object) {
    const answer = await agent.call(command, { ...input, ...PATIENT });
    outputs.push([command, JSON.stringify(answer)]);
    if (answer.data?.path)
      outputs.push([`the file of ${command}`, readFileSync(answer.data.path, "utf8").replaceAll("=\r\n", "")]);
    return answer.data;
  }
  /** Numbers are never masked, so the text comes as its characters' codes. */
  async function unmasked(expression: string): Promise<string> {
    const codes = await agent.run("eval", { expression: `[...new TextEncoder().encode(${expression})]`, ...PATIENT });
    return Buffer.from(codes).toString();
  }
  function compare(whole: string, masked: string): void {
    hidden.push(...hiddenParts(whole, masked));
    compared += whole.length;
  }

  return {
    call,
    async examinePage() {
      for (const token of (await unmasked(CSRF_TOKENS)).split(" ")) if (token) secrets.add(token);
      for (const { name, value } of await agent.run("cookies", { values: true }))
        if (signInCookies.test(name)) secrets.add(value);
      const both = await call("eval", {
        expression: "window.kept = document.documentElement.outerHTML + document.body.innerText",
      });
      compare(await unmasked("window.kept"), both);
      for (const [command, input] of LOOKS) await call(command, input);
    },
    async conclude() {
      const { path } = await call("har", { earlier: true });
      const { entries } = JSON.parse(readFileSync(path, "utf8")).log;
      for (const { request, response, _resourceType: type } of entries) {
        const isStatic = /script|stylesheet/.test(type) && response.status === 200 && response.content.text;
        const fetched = isStatic && (await fetch(request.url, { redirect: "manual" }));
        if (fetched?.ok) compare(await fetched.text(), response.content.text);
      }
      for (const { id } of (await call("network", { earlier: true })).requests)
        await call("network", { id, all: true });
      await call("heap");
      await call("log");
      outputs.push(["the audit log", readFileSync(join(sandbox.home, "logs/audit.jsonl"), "utf8")]);

      const leaks = [...secrets].flatMap((secret) =>
        outputs.flatMap(([what, text]) => {
          const at = Math.max(...[secret, encodeURIComponent(secret)].map((spelling) => text.indexOf(spelling)));
          return at === -1 ? [] : `${what}: ${text.slice(Math.max(at - 60, 0), at + 60)}`;
        }),
      );
      assert.deepEqual(leaks, []);
      assert.deepEqual(
        hidden.filter((part) => !secrets.has(part)),
        [],
      );
      assert.ok(secrets.size > planted.length && hidden.length > 0);
      t.diagnostic(
        `${secrets.size} secrets in none of ${outputs.length} outputs; ${compared} characters compared, ${hidden.length} places masked`,
      );
      return entries;
    },
  };
}

test("Gitea", { skip: skipWithoutGitea }, async (t) => {
  const { url, user, password, api, stop } = await startGitea();
  t.after(stop);
  await api("/user/repos", { method: "POST", body: { name: "log", auto_init: true, readme: "Default" } });
  const [{ sha }] = await api(`/repos/${user}/log/commits`);
  const { call, examinePage, conclude } = visitor(t, /gitea|csrf/, password);

  await call("open", { url: `${url}/user/login` });
  await call("fill", { target: "#user_name", text: user });
  await call("check", { target: "[name=remember]" });
  await call("fill", { target: "#password", text: password });
  await examinePage();
  await call("press", { key: "Enter", until: "Repositories" });
  await examinePage();
  await call("open", { url: `${url}/${user}/log/commit/${sha}` });
  await examinePage();
  assert.ok(JSON.stringify(await call("links", { all: true })).includes(sha));
  await conclude();
});

test("Django, as admin with the password admin", async (t) => {
  const url = await startDjango(t, "admin");
  const changed = 'Tack & "jibe" <41> ä';
  const { call, examinePage, conclude } = visitor(t, /sessionid|csrftoken/, changed);

  await call("open", { url: `${url}/admin/` });
  await call("fill", { target: "#id_username", text: "admin" });
  await call("fill", { target: "#id_password", text: "admin" });
  await examinePage();
  await call("press", { key: "Enter", until: "Site administration" });
  assert.equal((await call("open", { url: `${url}/admin/auth/user/` })).snapshot.url, `${url}/admin/auth/user/`);
  await examinePage();
  assert.match(JSON.stringify(await call("table", { target: "#result_list" })), /"admin","admin@example\.com"/);
  await call("open", { url: `${url}/admin/password_change/` });
  await call("fill", { target: "#id_old_password", text: "admin" });
  await call("fill", { target: "#id_new_password1", text: changed });
  await call("fill", { target: "#id_new_password2", text: changed });
  await examinePage();
  await call("press", { key: "Enter", until: "Password change successful" });
  const sent = (await conclude()).flatMap(({ request }) => request.postData?.text ?? []);
  assert.match(sent[0], /&password=\*\*\*&next=%2Fadmin%2F$/);
  assert.match(sent[1], /old_password=\*\*\*&new_password1=\*\*\*&new_password2=\*\*\*$/);
});

test("JupyterLab, by its form and by a link with the token", async (t) => {
  const token = randomBytes(24).toString("hex");
  const url = await startJupyterLab(t, token);
  const { call, examinePage, conclude } = visitor(t, /username|xsrf/, token);

  await call("open", { url: `${url}/lab?token=${token}`, until: "Notebook" });
  await examinePage();
  await call("open", { url: `${url}/logout` });
  await call("open", { url: `${url}/login` });
  await call("fill", { target: "#password_input", text: token });
  await examinePage();
  await call("press", { key: "Enter", until: "Notebook" });
  await examinePage();
  await conclude();
});
