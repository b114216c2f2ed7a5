// Built from the catalogue, so that a new command is covered without anyone adding it here.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { unzipSync } from "fflate";
import { split } from "shlex";
import { parseWords } from "../../src/clients/cli/parse.ts";
import { parseSteps } from "../../src/clients/cli/steps.ts";
import { daemonFamilies } from "../../src/commands/index.ts";
import { serve } from "../support/site.ts";
import { sharedSandbox } from "./support.ts";

const sandbox = sharedSandbox();
const { catalogue } = JSON.parse(readFileSync(join(import.meta.dirname, "../../dist/build.json"), "utf8"));
const SOME_SITE = /^(https?:\/\/)?(([\w-]+\.)+(com|org|net|dev|io)\b|localhost:\d+)/;
const TIERS = ["read", "act", "full"];

/** Each example of each command, aimed at that address and that element. */
function examplesFor(url: string, target: string) {
  return Object.values(daemonFamilies)
    .flat()
    .flatMap((command) =>
      command.examples.map((example) => {
        const words = split(example).map((word) => word.replace(SOME_SITE, url));
        const redirection = words.findIndex((word) => /^[<>|]$/.test(word));
        const { entry, input } = parseWords(redirection === -1 ? words : words.slice(0, redirection), catalogue);
        assert.equal(entry.name, command.name, example);
        if (entry.stdin === "steps") input.steps = parseSteps(input.steps, catalogue);
        else if (entry.stdin && !input.secret) input[entry.stdin] ??= "text";
        for (const key of Object.keys(input)) {
          const schema = entry.input.properties[key];
          if (schema?.format === "target") input[key] = target;
          if (/^(urls?|origin)$/.test(key) && command.name !== "wait")
            input[key] = schema.type === "array" ? [url] : url;
        }
        const { quiet: _, timeout: __, until: ___, ...own } = input;
        const need = command.needs(command.input.parse(own), { cwd: sandbox.workspace });
        return { name: command.name, example, entry, need, input: own };
      }),
    );
}

test("every command is refused below its tier, alone and in a batch, and the page sees nothing", async (t) => {
  const site = await serve(t, { "/": `<input id="field" oninput="fetch('/input')" onclick="fetch('/click')">` });
  const agent = sandbox.agent(t);
  await agent.call("open", { url: site.url });
  const examples = examplesFor(`${site.url}/asked`, "#field");

  for (const [level, tier] of ["read", "act"].entries()) {
    await agent.grant(tier);
    for (const { name, input, need, example } of examples.filter(({ need }) => TIERS.indexOf(need.tier) > level)) {
      const expected = { code: "not-permitted", message: new RegExp(`needs the ${need.tier} tier`), inputSent: false };
      await assert.rejects(agent.call(name, input), expected, `${example} with ${tier}`);
      await assert.rejects(agent.call("batch", { steps: [{ do: name, ...input }] }), expected, `batch: ${example}`);
    }
  }
  const paths = site.requests.map(({ url }) => url).filter((path) => path !== "/favicon.ico");
  assert.deepEqual(paths, ["/"]);
});

test("no command asks for less than its kind of work takes", () => {
  for (const { name, entry, need, example, input } of examplesFor("http://localhost:1", "#field")) {
    const isAction = "until" in entry.input.properties && !entry.readOnly;
    if (isAction || input.expression || input.fn) assert.notEqual(need.tier, "read", example);
    if (/^(cookies|storage|state|clipboard)\b|^(request|upload|route)$/.test(name) && !entry.readOnly)
      assert.equal(need.tier, "full", example);
    if (/^(cookies|storage|clipboard)\b/.test(name)) assert.equal(need.tier, "full", example);
  }
});

test("with the tab on a host that is not granted, no command tells what is there", async (t) => {
  const site = await serve(t, {
    "/": `<title>Payroll</title><h1>Payroll</h1><input id="field" value="Payroll">
      <script>console.error("Payroll"); localStorage.k = "Payroll"; document.cookie = "Payroll=1"; fetch("/Payroll")</script>`,
  });
  const agent = sandbox.agent(t);
  await agent.call("open", { url: site.url });
  await agent.grant("full", "granted.test");

  const examples = examplesFor(site.url, "#field").filter(({ name }) => !/close$|^(back|forward)$/.test(name));
  for (const { name, input, need, example } of examples) {
    const answer = await agent.call(name, { ...input, timeout: 2000 }).catch((error) => error.toJSON());
    assert.doesNotMatch(JSON.stringify(answer), /Payroll/, example);
    if (!need.anyTab || need.url) assert.equal(answer.code, "not-permitted", example);
  }
});

test("a planted secret is in no answer and no file, but for the commands that ask for it", async (t) => {
  const planted = {
    stored: "stored-Zq81-vault",
    typed: "typed-Hk27-field",
    cookie: "cookie4Wv93secret",
    bearer: "bearer5Tn62secret",
    query: "query6Lp48secret",
  };
  const site = await serve(t, {
    "/": (_, response) =>
      response
        .writeHead(200, { "content-type": "text/html", "set-cookie": `sid=${planted.cookie}` })
        .end(`<!doctype html>
        <title>Sign in</title><main><h1>Sign in</h1><input id="plain"><input id="field" type="password"><p id="echo"></p>
        <table><tr><th>Yours<tr><td id="cell"></table><select id="list"><option>First<option id="choice"></select>
        <label><input type="checkbox" id="box"><span id="caption"></span></label><input type="file" id="file">
        <button id="ask" onclick="prompt(echo.textContent)">Ask</button><a id="link" href="/report.txt" download>Report</a></main>
        <script>
          const [token, key] = ${JSON.stringify([btoa(planted.bearer), btoa(planted.query)])}.map(atob);
          plain.oninput = field.oninput = () => show(plain.value + " " + field.value);
          // Every later command finds the secrets on the page, whatever was typed or loaded since.
          if (localStorage.values) show();
          async function show(typed) {
            if (typed?.length === 34) localStorage.values ??= typed;
            const values = localStorage.values ?? typed;
            echo.textContent = document.title = values + " " + document.cookie;
            cell.textContent = choice.textContent = caption.textContent = values;
            console.error(values);
            const body = JSON.stringify({ note: values });
            await fetch("/api?access_token=" + key, { method: "POST", body, headers: { authorization: "Bearer " + token } });
            echo.append(" sent " + values.length);
          }
        </script>`),
    "/report.txt": "Nothing secret",
    "/api": (request, response) =>
      response.writeHead(401, { "content-type": "application/json" }).end(JSON.stringify(request.headers)),
  });
  const agent = sandbox.agent(t);
  const answers = new Map<string, unknown>();
  await agent.call("secret set", { name: "planted", origin: site.url, value: planted.stored });
  async function plant() {
    answers.set("open", await agent.call("open", { url: site.url }));
    answers.set("secret", await agent.call("fill", { target: "#plain", secret: "planted" }));
    answers.set("typed", await agent.call("fill", { target: "#field", text: planted.typed, until: "sent 34" }));
  }
  await plant();
  assert.equal(site.saw("/api").at(-1).headers.authorization, `Bearer ${planted.bearer}`);

  const outcomes = new Map<string, Set<string>>();
  async function attempt(name: string, input = {}, example = `${name} ${answers.size}`) {
    const answer = await agent.call(name, input).catch((error) => error.toJSON());
    answers.set(example, answer);
    outcomes.getOrInsert(name, new Set()).add(answer.code ?? "ok");
  }
  const asksForIt = ({ name, input }) => name === "state save" || (name === "cookies" && input.values);
  const examples = examplesFor(site.url, "#field").filter((one) => !asksForIt(one) && !/close$/.test(one.name));
  // Those that only look go first, while the logs still hold everything.
  examples.sort((a, b) => Number(a.need.tier !== "read") - Number(b.need.tier !== "read"));
  const locals = catalogue.filter(({ local, readOnly, family }) => local && readOnly && /access|sessions/.test(family));
  for (const { name, input, example = name } of [...examples, ...locals.map(({ name }) => ({ name }))])
    await attempt(name, { ...input, timeout: name === "wait" || name === "batch" ? 50 : 2000 }, example);

  // An example can fail for want of its page, and a command that failed has shown nothing.
  const steps = [
    `tab new ${site.url}`,
    "wait --text 'sent 34'",
    "batch snapshot read",
    "table",
    "select #list First",
    "check #box",
    "uncheck #box",
    `upload #file ${sandbox.write("report.txt")}`,
    "click #ask",
    "dialog dismiss",
    "download #link",
    `open ${site.url}/?again`,
    "back",
    "forward",
    `state load ${sandbox.write("empty.json", '{"cookies":[],"origins":[]}')}`,
    "workflow stop --discard",
    "workflow record sweep",
    "click #plain",
    "workflow stop",
    "workflow replay sweep",
    "tab t1",
    "tab close",
    "close",
  ];
  for (const step of steps) {
    const { entry, input } = parseWords(split(step), catalogue);
    await attempt(entry.name, input.steps ? { steps: parseSteps(input.steps, catalogue) } : input);
  }
  const unswept = Object.values(daemonFamilies)
    .flat()
    .filter(({ name }) => !outcomes.get(name)?.has("ok"))
    .map(({ name }) => `${name}: ${[...(outcomes.get(name) ?? ["not run"])]}`);
  const needsMore = [
    ...["lighthouse", "webmcp list", "webmcp call"],
    ...daemonFamilies.chrome.map(({ name }) => name),
  ].map((name) => `${name}: unsupported`);
  assert.deepEqual(unswept.sort(), [...needsMore, "state save: not run"].sort());
  await agent.call("daemon stop");

  const files = [sandbox.home, sandbox.workspace, sandbox.temp]
    .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
    .map((entry) => entry.isFile() && join(entry.parentPath, entry.name))
    // The browser's own files, and the vault.
    .filter((path) => path && !/\/(profiles|scratch|\.?org\.chromium[^/]*)\/|\/secrets\.json$/.test(path));
  const contents = (path: string) =>
    path.endsWith(".zip") ? Buffer.concat(Object.values(unzipSync(readFileSync(path)))) : readFileSync(path);
  const outputs = [
    ...[...answers].map(([example, answer]) => [example, JSON.stringify(answer)]),
    ...files.map((path) => [path, contents(path).toString("latin1")]),
  ];
  const leaks = outputs.flatMap(([where, text]) =>
    Object.entries(planted).flatMap(([kind, secret]) => (text.includes(secret) ? `${kind} in ${where}` : [])),
  );
  assert.deepEqual(leaks, []);
  assert.match(JSON.stringify(answers.get("snapshot")), /\*\*\* \*\*\* sid=\*\*\*/);
  assert.ok(files.some((path) => path.endsWith("audit.jsonl")));
});
