import assert from "node:assert/strict";
import { test } from "node:test";
import { shellWord } from "../../src/contract/catalogue/spelling.ts";
import { skipWithoutGitea, startGitea } from "../apps/gitea.ts";
import { eventually } from "../support/eventually.ts";
import { refIn, startJob } from "../support/job.ts";
import { missingControls } from "../support/oracle.ts";
import { sandboxFor } from "../support/sandbox.ts";

const CODE = 'def tack(wind):\n    if wind > 20:\n        return [\n\t\t"reef",  (2)]\n\n    return {"sail": "full"}\n';

test("Gitea", { skip: skipWithoutGitea }, async (t) => {
  const { url, user, password, api, stop } = await startGitea();
  t.after(stop);
  const sandbox = sandboxFor(t);

  await t.test("sign in, and create a private repository with the MIT licence", async (t) => {
    const { call, assertWithin } = startJob(t, sandbox);

    const login = await call("open", `${url}/user/login`);
    const home = await call(
      "batch",
      `fill ${refIn(login, 'textbox "Username')} ${user}`,
      `fill ${refIn(login, 'textbox "Password"')} ${password} --submit`,
    );
    const form = await call("click", refIn(home, 'link "New Repository"'));
    await call(
      "batch",
      `fill ${refIn(form, 'textbox "Repository Name')} log`,
      `check ${refIn(form, 'checkbox "Make repository private"')}`,
      `select ${refIn(form, 'combobox "License"')} MIT`,
      `click ${refIn(form, 'button "Create Repository"')} --quiet`,
    );

    assert.equal((await api(`/repos/${user}/log`)).private, true);
    assert.match(await api(`/repos/${user}/log/raw/LICENSE`), /^MIT License/);
    assertWithin({ calls: 6, tokens: 1800 });
  });

  await t.test("replace a file in Monaco with indented code, and commit", async (t) => {
    await api(`/repos/${user}/log/contents/tack.py`, {
      method: "POST",
      body: { content: btoa("def old():\n    pass\n") },
    });
    const { call, assertWithin } = startJob(t, sandbox);

    await call("open", `${url}/${user}/log/_edit/main/tack.py`, "--quiet", "--until", "def old", "--timeout", "60000");
    const form = await call("find", "--regex", "editor|commit changes");
    const answer = await call(
      "batch",
      `fill ${refIn(form, 'textbox "Editor')} ${shellWord(CODE)}`,
      `click ${refIn(form, 'button "Commit Changes"')} --quiet`,
    );

    const assertCommitted = async () => assert.equal(await api(`/repos/${user}/log/raw/tack.py`), CODE, answer);
    await (answer.includes("! still going") ? eventually(assertCommitted) : assertCommitted());
    assertWithin({ calls: 4, tokens: 570 });
  });

  await t.test("no control in the browser's own tree is missing from the snapshot", async () => {
    await api(`/repos/${user}/log`, { method: "PATCH", body: { private: false } });
    const pages = [
      "/user/login",
      "/explore/repos",
      `/${user}/log`,
      `/${user}/log/issues`,
      `/${user}/log/src/branch/main/tack.py`,
    ];
    assert.deepEqual(
      await missingControls(
        sandbox,
        pages.map((path) => url + path),
      ),
      [],
    );
  });
});
