// The real editors and frameworks, each checked through its own model.
import assert from "node:assert/strict";
import { test } from "node:test";
import { pageWith } from "../support/bundled-page.ts";

const CODE = `function f(a) {\n\tif (a) {\n        return ["é", (1)];  \n\n  }\n}\n${"// line\n".repeat(300)}end`;
const PROSE = "# Not a heading -- 1. two  spaces\n\n  indented <b>東京</b> 👩‍🚀\nlast";

const EDITORS = {
  Monaco: [
    CODE,
    `import * as monaco from "monaco-editor/editor/editor.api.js";
    import "monaco-editor/editor/contrib/clipboard/browser/clipboard.js";
    import "monaco-editor/editor/contrib/dropOrPasteInto/browser/copyPasteContribution.js";
    // As in a window, where the browser asks a person first.
    navigator.clipboard.read = () => new Promise(() => {});
    const editor = monaco.editor.create(root, { value: "old {\\n  text\\n}", autoIndent: "full" });
    window.model = () => editor.getValue();`,
  ],
  "CodeMirror 6": [
    CODE,
    `import { basicSetup, EditorView } from "codemirror";
    import { javascript } from "@codemirror/lang-javascript";
    const view = new EditorView({ doc: "old {\\n  text\\n}", extensions: [basicSetup, javascript()], parent: root });
    window.model = () => view.state.doc.toString();`,
  ],
  ProseMirror: [
    PROSE,
    `import { EditorState } from "prosemirror-state";
    import { EditorView } from "prosemirror-view";
    import { schema } from "prosemirror-schema-basic";
    import { exampleSetup } from "prosemirror-example-setup";
    import "prosemirror-view/style/prosemirror.css";
    const doc = schema.node("doc", null, ["old", "text"].map((text) => schema.node("paragraph", null, schema.text(text))));
    const view = new EditorView(root, { state: EditorState.create({ doc, plugins: exampleSetup({ schema, menuBar: false }) }) });
    window.model = () => view.state.doc.content.content.map((block) => block.textContent).join("\\n");`,
  ],
  Quill: [
    PROSE,
    `import Quill from "quill";
    import "quill/dist/quill.core.css";
    const quill = new Quill(root);
    quill.setText("old\\ntext");
    window.model = () => quill.getText().slice(0, -1);`,
  ],
  "a plain editable element": [
    PROSE,
    `root.contentEditable = true;
    root.style.whiteSpace = "pre-wrap";
    root.textContent = "old text";
    // Chromium makes a block of each line, and Firefox keeps the breaks in the text.
    window.model = () => root.querySelector("div") ? [...root.childNodes].map((line) => line.textContent).join("\\n") : root.textContent;`,
  ],
};

for (const [name, [text, source]] of Object.entries(EDITORS)) {
  test(`fill replaces the text of ${name} exactly, and get value reads it back`, async (t) => {
    const { run, say, evaluate } = await pageWith(t, source);
    const [, target] = /textbox(?: ".*?")? (@e\d+)/.exec(await say("snapshot"));

    for (const wanted of [text, "one (line", "", "ends\n"]) {
      assert.deepEqual((await run("fill", { target, text: wanted, timeout: 30_000 })).warnings, []);
      assert.equal(await evaluate("model()"), wanted);
      assert.equal(await run("get", { what: "value", target: "#root" }), wanted);
    }
  });
}

const FRAMEWORKS = {
  React: `import { useState } from "react";
    import { createRoot } from "react-dom/client";
    function Form() {
      const [form, set] = useState({ name: "guest", day: "", plan: "Free", news: false, stars: 0, fixed: "same" });
      const bind = (key) => ({ value: form[key], onChange: (event) => set({ ...form, [key]: event.target.value }) });
      window.model = () => form;
      return <form><label>Name <input {...bind("name")} /></label><label>Day <input type="date" {...bind("day")} /></label>
        <label>Plan <select {...bind("plan")}><option>Free</option><option>Pro</option></select></label>
        <label>News <input type="checkbox" checked={form.news} onChange={() => set({ ...form, news: !form.news })} /></label>
        <label>Fixed <input value={form.fixed} onChange={() => {}} /></label>
        <div onClick={() => set({ ...form, stars: form.stars + 1 })}>Star</div></form>;
    }
    createRoot(root).render(<Form />);`,
  Vue: `import { createApp, reactive } from "vue/dist/vue.esm-browser.prod.js";
    const form = reactive({ name: "guest", day: "", plan: "Free", news: false, stars: 0, fixed: "same" });
    window.model = () => ({ ...form });
    createApp({ setup: () => ({ form }), template: \`<form><label>Name <input v-model="form.name"></label><label>Day <input type="date" v-model="form.day"></label>
      <label>Plan <select v-model="form.plan"><option>Free</option><option>Pro</option></select></label><label>News <input type="checkbox" v-model="form.news"></label>
      <label>Fixed <input :value="form.fixed" @input="$forceUpdate()"></label><div @click="form.stars++">Star</div></form>\` }).mount(root);`,
};

for (const [name, source] of Object.entries(FRAMEWORKS)) {
  test(`a ${name} form gets every value into its state, and one that it throws away is an error`, async (t) => {
    const { run, evaluate } = await pageWith(t, source);

    await run("batch", {
      steps: [
        { do: "fill", target: "label=Name", text: "Ada" },
        { do: "fill", target: "label=Day", text: "2031-04-09" },
        { do: "select", target: 'combobox "Plan"', options: ["Pro"] },
        { do: "check", target: "label=News" },
        { do: "click", target: 'clickable "Star"' },
      ],
    });

    await assert.rejects(run("fill", { target: "label=Fixed", text: "other" }), { code: "no-effect" });
    assert.deepEqual(await evaluate("model()"), {
      name: "Ada",
      day: "2031-04-09",
      plan: "Pro",
      news: true,
      stars: 1,
      fixed: "same",
    });
  });
}
