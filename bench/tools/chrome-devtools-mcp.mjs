import { startDevtools } from "../lib/chrome-devtools-mcp.mjs";

export const product = "chrome-devtools-mcp";
export const refPattern = /uid=(\S+)/;

export async function start(scratch) {
  const { call, close } = await startDevtools(scratch, "--no-category-network");
  const open = (url) => call("navigate_page", { type: "url", url });
  const textOf = (selector) =>
    call("evaluate_script", { function: `() => document.querySelector(${JSON.stringify(selector)}).innerText` });
  return {
    open,
    load: { "navigate_page, take_snapshot": async (url) => [await open(url), await call("take_snapshot")] },
    click: { "click with includeSnapshot": { run: (uid) => call("click", { uid, includeSnapshot: true }) } },
    clickAndRead: {
      "click, evaluate_script": async (uid, selector) => [await call("click", { uid }), await textOf(selector)],
    },
    screenshot: (filePath) => call("take_screenshot", { filePath }),
    stop: close,
  };
}
