import assert from "node:assert/strict";
import { test } from "node:test";
import { openPage, withoutRefs } from "../support/page.ts";

/** `draw` builds the rows anew, and `recycle` writes other invoices into the rows that are there. */
const invoices = (row: string) => `<div id="list"></div><script>var voided = [];
  const draw = (ids) => list.innerHTML = ids.map((id) => '${row}'.replace("#", id)).join("");
  const recycle = (ids) => list.querySelectorAll("span").forEach((span, n) => span.textContent = "Invoice " + ids[n]);
  var afterVoid = () => {};
  onclick = (e) => { voided.push(e.target.closest("#list > *").querySelector("span").textContent); afterVoid(); document.body.append(".") };
  draw([1, 2, 3])</script>`;
const LIST_ROW = "<li><span>Invoice #</span> <button>Void</button></li>";
const DIV_ROW =
  '<div class="row"><div><span>Invoice #</span></div><div><button aria-label="Void"></button></div></div>';

test("a ref lasts across snapshots, and is never given to anything else", async (t) => {
  const { refOf, run, say, site } = await openPage(t, "<button>Pay</button>");
  const ref = await refOf('button "Pay"');

  assert.equal(await refOf('button "Pay"'), ref);
  assert.ok(!(await say("open", { url: site.url })).includes(ref));
  await assert.rejects(run("click", { target: ref }), { code: "stale", inputSent: false });
  await assert.rejects(run("click", { target: "@e999999" }), { code: "not-found" });
});

for (const [kind, row] of Object.entries({ "list items": LIST_ROW, "plain divs": DIV_ROW })) {
  test(`in ${kind}, a ref follows its redrawn row and refuses a recycled one`, async (t) => {
    const { refOf, run, evaluate } = await openPage(t, invoices(row));
    const second = await refOf('button "Void"', "Invoice 2");

    await evaluate("void draw([2, 3, 1])");
    await run("click", { target: second });
    await evaluate("recycle([7, 8, 9])");
    await assert.rejects(run("click", { target: second }), {
      code: "stale",
      message: /"Invoice 2".*now button "Void" @e\d+ in "Invoice 7"/,
    });
    assert.deepEqual(await evaluate("voided"), ["Invoice 2"]);

    await run("click", { target: second });
    assert.deepEqual(await evaluate("voided"), ["Invoice 2", "Invoice 7"]);
  });
}

test("a later step of a batch is refused when an earlier one has shifted the rows", async (t) => {
  const { refOf, run, evaluate } = await openPage(t, invoices(LIST_ROW));
  const targets = [await refOf('button "Void"', "Invoice 1"), await refOf('button "Void"', "Invoice 2")];
  await evaluate("afterVoid = () => recycle([2, 3, 4]); 0");

  await assert.rejects(run("batch", { steps: targets.map((target) => ({ do: "click", target })) }), {
    code: "stale",
    message: /^Step 2 of 2/,
  });
  assert.deepEqual(await evaluate("voided"), ["Invoice 1"]);
});

test("a ref does not pass to a look-alike: one of two equals, or the next step's button", async (t) => {
  const { refOf, run, evaluate } = await openPage(
    t,
    '<div id="a"><button>Go</button><button>Go</button></div><div id="b"><h2>Address</h2><button>Next</button></div>',
  );
  const [go, next] = [await refOf('button "Go"'), await refOf('button "Next"')];

  await evaluate('a.innerHTML = "<button>Go</button>"; b.innerHTML = "<h2>Payment</h2><button>Next</button>"');

  await assert.rejects(run("click", { target: go }), { code: "stale" });
  await assert.rejects(run("click", { target: next }), { code: "stale" });
});

test("a new name is refused until an answer has shown it", async (t) => {
  const { refOf, run, say } = await openPage(
    t,
    `<button onclick="this.textContent = 'Count ' + ++n">Count 0</button><script>var n = 0</script>`,
  );
  const target = await refOf('button "Count 0"');

  assert.equal(await say("click", { target }), `+ button "Count 1" ${target}`);
  await run("click", { target, quiet: true });
  await assert.rejects(run("click", { target }), { code: "stale", message: /now button "Count 2"/ });
});

test("every kind of target reaches into frames and closed shadow roots", async (t) => {
  const { run } = await openPage(t, '<iframe src="{{other}}/f"></iframe>', {
    "/f": `<p>Light</p><div></div><script>document.querySelector("div").attachShadow({ mode: "closed" }).innerHTML =
      '<label>Town <input value="Oslo" class="town" data-testid="t"></label><button>Send it</button>'</script>`,
  });

  for (const target of ['textbox "Town"', "label=town", "testid=t", "css=.town", "input.town"])
    assert.equal(await run("get", { what: "value", target }), "Oslo", target);
  assert.equal(await run("get", { what: "name", target: "text=send" }), "Send it");
  assert.equal(await run("get", { what: "text", target: "xpath=//p" }), "Light");
});

test("several matches are listed with refs, and none with the nearest names", async (t) => {
  const { run, evaluate } = await openPage(t, `${invoices(LIST_ROW)}<button>Save draft</button>`);

  const several = await run("click", { target: 'button "Void"' }).catch((error) => error);
  assert.deepEqual(withoutRefs(several.message).split("\n").slice(0, 2), [
    'button "Void" matches 3 elements:',
    ' button "Void" @ in "Invoice 1"',
  ]);
  await assert.rejects(run("click", { target: 'button "Save drft"', timeout: 50 }), {
    code: "not-found",
    message: /Nearest: button "Save draft" @e\d+/,
  });
  await assert.rejects(run("click", { target: "div[" }), { code: "usage", message: /not a valid CSS selector/ });
  assert.deepEqual(await evaluate("voided"), []);
});

test("bare words with a capital are text, even where a tag has that name", async (t) => {
  const { run } = await openPage(
    t,
    `<details><summary>More</summary></details><button id="a">Details</button><button id="b">Don't save...</button>
    <button id="c">保存</button><p class="x">Tag</p>`,
  );
  const textOf = (target: string) => run("get", { what: "text", target });
  for (const text of ["Details", "Don't save...", "保存"]) assert.equal(await textOf(text), text);
  for (const selector of ["P", "P.x", "Body > p", "css=Body p"]) assert.equal(await textOf(selector), "Tag");
});
