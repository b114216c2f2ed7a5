// The form controls of widely used libraries, each checked through the state that its application gets.
import assert from "node:assert/strict";
import { test } from "node:test";
import { pageWith } from "../support/bundled-page.ts";

const appOf = (imports: string, body: string) => `${imports}
  import { useEffect } from "react";
  import { createRoot } from "react-dom/client";
  const state = {};
  const ports = ["Oslo", "Hull", ...Array.from({ length: 40 }, (_, index) => "Dock " + index)];
  function App() {
    useEffect(() => { window.model = () => state }, []);
    return ${body};
  }
  root.style = "width: 500px; padding: 20px";
  createRoot(root).render(<App />);`;

async function formWith(t, imports: string, body: string) {
  const { run, evaluate } = await pageWith(t, appOf(imports, body));
  const timeout = 30_000;
  return {
    select: (label: string, ...options: string[]) => run("select", { target: `label=${label}`, options, timeout }),
    fill: (target: string, text: string) => run("fill", { target, text, timeout }),
    state: () => evaluate("model()"),
  };
}

test("Ant Design: virtual lists with no roles, a cascade, a slider and a code's boxes", async (t) => {
  const { select, fill, state } = await formWith(
    t,
    'import { Cascader, Form, Input, Select, Slider } from "antd";',
    `<Form onValuesChange={(change) => Object.assign(state, change)}>
      <Form.Item label="Port" name="port"><Select options={ports.map((value) => ({ value }))} /></Form.Item>
      <Form.Item label="Stops" name="stops"><Select mode="multiple" options={ports.map((value) => ({ value }))} /></Form.Item>
      <Form.Item label="Length" name="length"><Slider /></Form.Item>
      <Form.Item label="Area" name="area">
        <Cascader options={[{ value: "no", label: "Norway", children: [{ value: "bg", label: "Bergen" }] }]} />
      </Form.Item>
      <Form.Item label="Berth" name="berth"><Input.OTP length={4} /></Form.Item>
      <table><tbody><tr><th aria-label="Port">Port</th></tr></tbody></table>
    </Form>`,
  );

  await select("Port", "Dock 30");
  await select("Stops", "Dock 35", "Oslo");
  await select("Stops", "Oslo");
  await fill("[role=slider]", "7");
  await select("Area", "Norway", "Bergen");
  await fill('textbox "Character 1 of 4"', "4021");

  const [stops, area] = [
    ["Dock 35", "Oslo"],
    ["no", "bg"],
  ];
  assert.deepEqual(await state(), { port: "Dock 30", stops, length: 7, area, berth: "4021" });
});

test("Material UI: a select of several, a slider that reports when let go, and a date in parts", async (t) => {
  const { select, fill, state } = await formWith(
    t,
    `import { MenuItem, Slider, TextField } from "@mui/material";
    import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
    import { DateField } from "@mui/x-date-pickers/DateField";
    import { LocalizationProvider } from "@mui/x-date-pickers/LocalizationProvider";`,
    `<LocalizationProvider dateAdapter={AdapterDayjs}>
      <p>From Hull</p>
      <TextField select fullWidth label="Stops" defaultValue={["Hull"]} slotProps={{ select: { multiple: true } }}
        onChange={({ target }) => { state.stops = target.value.toSorted() }}>
        {ports.slice(0, 2).map((port) => <MenuItem key={port} value={port}>{port}</MenuItem>)}
      </TextField>
      <Slider aria-label="Length" onChangeCommitted={(_, value) => { state.length = value }} />
      <DateField label="Arrival" onChange={(day) => { state.arrival = day?.format("YYYY-MM-DD") }} />
    </LocalizationProvider>`,
  );

  await select("Stops", "Hull", "Oslo");
  await fill("label=Length", "7");
  await fill("label=Arrival", "2031-04-09");
  assert.deepEqual(await state(), { stops: ["Hull", "Oslo"], length: 7, arrival: "2031-04-09" });

  await fill("label=Arrival", "12/01/2032");
  await fill('spinbutton "Day"', "24");
  assert.equal((await state()).arrival, "2032-12-24");
  await assert.rejects(fill("label=Arrival", "2031"), { code: "usage", message: /"Month", "Day", "Year"/ });
  await assert.rejects(fill("label=Arrival", "31/12/2032"), { code: "no-effect", message: /it holds/ });
});
