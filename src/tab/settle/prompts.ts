// Names a prompt of the browser's own that keeps input from the page, and the way out of it.
import { type Remedy, type TillerError, tillerError } from "../../base/errors.ts";
import type { Prompt } from "../../contract/page/prompts.ts";
import type { Frame } from "../see/frame.ts";
import type { Turn } from "../turn.ts";

const ASKS: Record<Prompt, string> = {
  passkey: "for a passkey",
  screen: "which screen to share",
  payment: "how to pay",
};

function wayOut(prompt: Prompt): Remedy {
  const goal = "Unless a person can answer it, cancel it";
  return prompt === "passkey" ? { goal, command: "dialog", input: { answer: "dismiss" } } : { goal, command: "reload" };
}

export function openPrompt({ tab }: Turn): Prompt | undefined {
  return tab.view.frames.find(({ latest }) => latest?.prompt)?.latest?.prompt;
}

export function describePrompt(prompt: Prompt): { asks: string; remedy: Remedy } {
  return { asks: `the browser is asking ${ASKS[prompt]}`, remedy: wayOut(prompt) };
}

async function framesAwaitingPasskey(turn: Turn): Promise<Frame[]> {
  return (await turn.callAll("awaitsPasskey")).flatMap(({ frame, result }) => (result ? frame : []));
}

/** Explains input of which no document had any event, if a known prompt does. */
export async function blockedByPrompt(turn: Turn): Promise<TillerError | undefined> {
  const prompt = openPrompt(turn) ?? ((await framesAwaitingPasskey(turn)).length > 0 ? "passkey" : undefined);
  if (!prompt) return undefined;
  const { asks, remedy } = describePrompt(prompt);
  return tillerError("no-effect", `The input did not reach the page: ${asks}.`, remedy);
}

/** Cancels a passkey request, which is the one answer that can be given. False if no prompt is open. */
export async function answerPrompt(turn: Turn, answer: "accept" | "dismiss"): Promise<boolean> {
  await turn.look("current");
  const frames = answer === "dismiss" ? await framesAwaitingPasskey(turn) : [];
  for (const { document } of frames) await turn.send(() => document.call("cancelPasskey"));
  const prompt = frames.length === 0 && openPrompt(turn);
  if (!prompt) return frames.length > 0;
  const { asks, remedy } = describePrompt(prompt);
  throw tillerError("unsupported", `No dialog is open, but ${asks}.`, remedy);
}
