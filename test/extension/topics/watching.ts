import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../../support/eventually.ts";
import { serve } from "../../support/site.ts";
import { startView } from "../../watch/support.ts";
import { may, me, person } from "./shared.ts";

test("the live view shows an agent's background tab, and the person takes it over", async (t) => {
  const site = await serve(t, {
    "/": `<body style="background: #00f"><button style="position: fixed; inset: 0; width: 50%; height: 100%"
      onclick="document.body.style.background = '#0f0'; this.after('Pressed')">Press</button>`,
  });
  person.grant(may("ada"));
  const { run, say } = person.agent(t, "ada");
  await run("open", { url: site.url });
  const { link } = await startView(person.sandbox);
  await me.openTab(link);
  const view = await me.pageAt(`${new URL(link).origin}/`);
  const showsColour = (channel: number) =>
    eventually(async () => {
      const pixel = await view.run(() => {
        const canvas = new OffscreenCanvas(1, 1).getContext("2d");
        canvas.drawImage(picture, picture.naturalWidth * 0.9, 100, 1, 1, 0, 0, 1, 1);
        return [...canvas.getImageData(0, 0, 1, 1).data.slice(0, 3)];
      });
      assert.deepEqual(
        pixel.map((value) => value > 128),
        [0, 1, 2].map((one) => one === channel),
      );
    });
  const press = (id: string) => view.run((id) => document.getElementById(id).click(), id);
  await showsColour(2);

  await press("control");
  await eventually(async () => assert.equal(await view.run(() => control.textContent), "Hand back"));
  const { x, y } = await view.run(() => picture.getBoundingClientRect().toJSON());
  for (const type of ["mousePressed", "mouseReleased"])
    await view.session.send("Input.dispatchMouseEvent", { type, x: x + 50, y: y + 50, button: "left", clickCount: 1 });
  await showsColour(1);
  await press("control");

  assert.match(await say("snapshot"), /handed it back.*"Pressed"/s);
  await press("quit");
});
