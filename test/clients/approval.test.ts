// How each client puts a question to a person. Setting a cookie in a persistent profile needs approval.
import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { serveForm } from "../support/form-job.ts";
import { connectMcp, GENERATIONS } from "../support/mcp.ts";
import { startPi } from "../support/pi.ts";
import { createSandbox } from "../support/sandbox.ts";

const sandbox = createSandbox();
// Another session keeps the one browser open.
before(() => sandbox.tiller("tab", "new"));
after(() => sandbox.dispose());

const OPTIONS = ["No", "Allow once", "Allow for this session", "Always allow"];

/** Gives a function that tries to set a cookie, and says whether the page then has it. */
async function storing(t, call) {
  await call("browser_open", { url: (await serveForm(t)).url });
  // The tests share a profile, and cookies take no notice of ports.
  const prefix = crypto.randomUUID();
  return async (key: string) => {
    await call("browser_command", { name: "cookies set", args: { name: prefix + key, value: "1" } });
    return JSON.parse(
      (await call("browser_eval", { expression: `document.cookie.includes("${prefix}${key}=")` })).text,
    );
  };
}

for (const generation of GENERATIONS) {
  test(`SDK ${generation}: only an offered yes approves`, async (t) => {
    const replies = [
      { action: "decline" },
      { action: "accept", content: { answer: "Sure" } },
      { action: "accept", content: { answer: "Allow for this session" } },
    ];
    const asked = [];
    const onElicit = (params) => replies[asked.push(params) - 1];
    const { call } = await connectMcp(t, sandbox, { generation, onElicit, name: "editor", roots: [sandbox.workspace] });
    const store = await storing(t, call);
    assert.deepEqual(
      [await store("a"), await store("b"), await store("c"), await store("c")],
      [false, false, true, true],
    );
    assert.equal(asked.length, 3);
    assert.match(asked[0].message, /the agent "editor"/);
    assert.deepEqual(asked[0].requestedSchema.properties.answer.enum, OPTIONS);

    const mute = await connectMcp(t, sandbox, { generation });
    assert.equal(await (await storing(t, mute.call))("d"), false);
  });
}

test("Pi asks with the refusal first, and in print mode has nobody to ask", async (t) => {
  const args = ["--tools", "browser_open,browser_command,browser_eval"];
  const pi = await startPi(t, sandbox, { args, mode: ["--mode", "rpc"] });
  const send = (message) => pi.child.stdin.write(`${JSON.stringify(message)}\n`);
  const replies = [{ value: "Allow once" }, { cancelled: true }];
  const asked = [];
  createInterface(pi.child.stdout).on("line", (line) => {
    const event = JSON.parse(line);
    if (event.method === "select")
      send({ type: "extension_ui_response", id: event.id, ...replies[asked.push(event) - 1] });
  });
  send({ type: "prompt", message: "go" });
  const store = await storing(t, pi.call);
  assert.deepEqual([await store("a"), await store("b")], [true, false]);
  assert.match(asked[0].title, /the agent "pi"/);
  assert.deepEqual(asked[0].options, OPTIONS);

  const printing = await startPi(t, sandbox, { args });
  await storing(t, printing.call);
  assert.match((await printing.call("browser_command", { name: "cookies" })).text, /nobody to ask/);
});
