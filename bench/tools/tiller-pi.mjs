import { startPi } from "../lib/pi.mjs";
import { stopTiller, throughTools } from "../lib/tiller-tools.mjs";

export const product = "Tiller in Pi";
export const refPattern = /(@e\d+)/;

export async function start(scratch) {
  const { call, close } = await startPi(scratch);
  return { ...throughTools(call), stop: () => close().finally(() => stopTiller(scratch)) };
}
