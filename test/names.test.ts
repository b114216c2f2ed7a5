import assert from "node:assert/strict";
import { test } from "node:test";
import { probePages } from "./support/in-page.ts";

type Answer = "role" | "name" | "inferred" | "secret";

interface Aria {
  beginNaming(): void;
  roleOf(element: Element): string;
  nameOf(element: Element, role: string): string;
  inferredLabel(element: Element): string;
  holdsSecret(element: Element): boolean;
}

function answerAll(aria: Aria): Record<Answer, string>[] {
  aria.beginNaming();
  return Array.from(document.querySelectorAll("[ask]"), (element) => ({
    role: aria.roleOf(element),
    name: aria.nameOf(element, aria.roleOf(element)),
    inferred: aria.inferredLabel(element),
    secret: String(aria.holdsSecret(element)),
  }));
}

const pages: { html: string; probe: typeof answerAll }[] = [];
let answers: Promise<unknown[]> | undefined;

/** Checks one answer for each element of `html` that has an `ask` attribute. All cases share one browser launch. */
function check(title: string, answer: Answer, html: string, expected: string[]): void {
  const index = pages.push({ html: `<!doctype html>${html}`, probe: answerAll }) - 1;
  test(title, async () => {
    answers ??= probePages(pages);
    const found = (await answers)[index];
    assert.ok(Array.isArray(found), String(found));
    assert.deepEqual(
      found.map((all) => all[answer]),
      expected,
    );
  });
}

check(
  "the first valid explicit role wins, and presentation does not hide a control",
  "role",
  `<div ask role="fancy TAB button"></div> <h1 ask role="presentation"></h1> <button ask role="none"></button>
   <nav ask role="generic"></nav> <table role="presentation"><tr ask><td ask></table>`,
  ["tab", "", "button", "", "", ""],
);

check(
  "fields have the role that says how to use them",
  "role",
  `<input ask type="password"> <input ask type="date"> <input ask type="file"> <input ask type="hidden">
   <input ask list="cities"><datalist id="cities"></datalist> <select ask multiple></select>
   <div ask contenteditable><p ask contenteditable></p></div> <details><summary ask></summary></details>`,
  ["textbox", "textbox", "button", "", "combobox", "listbox", "textbox", "paragraph", "button"],
);

check(
  "landmarks, images and headers depend on their context",
  "role",
  `<header ask></header> <main><footer ask></footer></main> <section ask></section>
   <section ask aria-label="News"></section> <img ask alt=""> <svg ask></svg> <svg ask><title>Map</title></svg>
   <a ask></a> <table><tr><th ask><th><tr><th ask><td ask></table>`,
  ["banner", "", "", "region", "", "", "img", "", "columnheader", "rowheader", "cell"],
);

check(
  "names come from references, labels, content and hints, in that order",
  "name",
  `<b id="ref" hidden>Referenced</b> <button ask aria-labelledby="gone ref" aria-label="No">No</button>
   <label for="city">City</label> <input ask id="city" title="No"> <label for="city">or town</label>
   <a ask href="#" title="No">Read<br>more<span hidden>No</span></a> <input ask placeholder="Search">
   <input ask type="submit"> <button ask><svg><style>.a {}</style><title>Close</title></svg></button>`,
  ["Referenced", "City or town", "Read more", "Search", "Submit", "Close"],
);

check(
  "references in a circle end, and a tree item is not named after its children",
  "name",
  `<button ask id="a" aria-labelledby="b">A</button> <button ask id="b" aria-labelledby="a">B</button>
   <li ask role="treeitem">src<ul role="group"><li role="treeitem">index.ts</ul></li>`,
  ["B", "A", "src"],
);

check(
  "icon glyphs are not names, and a ligature stands in only for a missing one",
  "name",
  `<style>i { font-family: "Material Icons" } .glyph::before { content: "\\f1f8" }</style>
   <button ask class="glyph"></button> <button ask>&#xe001; Save</button> <button ask><i>delete</i>Remove</button>
   <button ask title="Back"><i>arrow_back</i></button> <button ask><i>arrow_back</i></button>
   <button ask style="font-family: Lexicon">open</button>`,
  ["", "Save", "Remove", "Back", "arrow back", "open"],
);

check(
  "a secret value gets into no name",
  "name",
  `<label><input ask type="checkbox">Use <input type="password" value="hunter2"> for <input value="3"> days</label>
   <button ask aria-labelledby="card">Pay</button> <input id="card" autocomplete="billing cc-number" value="4242">
   <a ask href="#">Code <textarea autocomplete="one-time-code">123456</textarea></a>
   <h2 ask>PIN <span role="combobox"><input type="password" role="spinbutton" value="1234"></span></h2>`,
  ["Use for 3 days", "Pay", "Code", "PIN"],
);

check(
  "revealed and masked fields are secret too",
  "secret",
  `<input ask autocomplete="current-password"> <input ask style="-webkit-text-security: disc">
   <input ask autocomplete="cc-csc"> <input ask autocomplete="cc-name"> <p ask></p>`,
  ["true", "true", "true", "false", "false"],
);

check(
  "generated text is still found once a large page is read through its style sheets",
  "name",
  String.raw`<style>
     .plain::before, nav > a[href$=".pdf"]:not(.x, .y):after { content: "1" }
     @media screen { .outer { .inner { &::after { content: "2" } } } }
     .sm\:mark::after { content: attr(data-mark) }
     @scope (.card) { :scope > b::after { content: "4" } }
   </style>
   <a ask href="#">${"<span></span>".repeat(200)}filler</a>
   <a ask href="#" class="plain">a</a> <nav><a ask href="b.pdf">b</a></nav>
   <p class="outer"><a ask href="#" class="inner">c</a></p> <a ask href="#" class="sm:mark" data-mark="3">d</a>
   <a ask href="#" class="card"><b>e</b></a>
   <a ask href="#"><span><template shadowrootmode="open"><style>:host::after { content: "5" }</style>f</template></span></a>`,
  ["filler", "1a", "b1", "c2", "d3", "e4", "f5"],
);

check(
  "2,000 nested levels do not overflow the stack",
  "name",
  `<button ask></button><script>
     let inner = document.querySelector("button");
     for (let level = 0; level < 2000; level++) inner = inner.appendChild(document.createElement("span"));
     inner.append("Deep");
   </script>`,
  ["Deep"],
);

check(
  "a field takes the text before or above it",
  "inferred",
  `<form>First name: <input ask> Last <b>name</b> * <input ask><br>Notes<br><textarea ask></textarea></form>
   <div><label>Email</label><small>We never share it</small><div><span>@</span><input ask></div></div>
   <div><input ask><label>Floating</label></div> <div><div>Price</div><div>$ <input ask></div></div>`,
  ["First name", "Last name", "Notes", "Email", "Floating", "Price"],
);

check(
  "a checkbox or radio takes the text after it",
  "inferred",
  `<p>Size: <input ask type="radio"> Small <input ask type="radio"> Large</p>
   <p><input ask type="checkbox"> I accept the <a href="#">terms</a></p>
   <p>Gift <input ask type="checkbox"> Message <input ask></p>`,
  ["Small", "Large", "I accept the terms", "Gift", "Message"],
);

check(
  "a field never takes another field's text, a title or distant text",
  "inferred",
  `<form><label for="zip">Zip</label><input ask><input id="zip"></form>
   <form>Phone <input> <input ask></form> <form><input type="checkbox"> Remember me <input ask></form>
   <form><p id="hint">Age</p><input ask><input aria-labelledby="hint"></form>
   <form><div><input><small>Too short</small></div><div><input ask></div></form>
   <form><h1>Sign in</h1><input ask></form> <form><p style="margin-bottom: 200px">Far</p><input ask></form>`,
  ["", "", "", "", "", "", ""],
);

check(
  "a field in a table takes its column header or the cell before it",
  "inferred",
  `<table><tr><th colspan="2">Account<tr><td>User:<td><input ask></table>
   <table><tr><th><input type="checkbox"><th>Item<th>Quantity<tr><td><input ask type="checkbox"><td>Tea<td><input ask></table>`,
  ["User", "Tea", "Quantity"],
);

check(
  "an icon button takes a hint from its markup",
  "inferred",
  `<button ask data-bs-title="Share it"><i class="bi bi-send"></i></button>
   <button ask><i class="fa fa-solid fa-2x fa-trash-can"></i></button>
   <button ask><svg><use href="#icon-arrowLeft"/></svg></button> <a ask href="#"><img src="/img/cart_24.png?v=2"></a>
   <button ask><i aria-hidden="true" style="font-family: 'Material Symbols Outlined'">more_vert</i></button>
   Unrelated <button ask class="btn btn-icon css-1x2y3z"><svg class="icon icon-lg"></svg></button>
   <button ask><svg class="MuiSvgIcon-root MuiSvgIcon-fontSizeMedium"></svg></button>`,
  ["Share it", "trash can", "arrow left", "cart", "more vert", "", ""],
);

check(
  "card and one-time fields are known by their names too",
  "secret",
  `<input ask name="card_cvc"> <input ask id="otp"> <input ask placeholder="CVV"> <input ask name="cardNumber">
   <input ask name="hotpot"> <input ask type="checkbox" name="use-otp">`,
  ["true", "true", "true", "true", "false", "false"],
);
