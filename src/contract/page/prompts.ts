// The prompts by which a browser holds up a page, other than its dialogs.

export type Prompt = "passkey" | "screen" | "payment";

/** The in-page script dispatches one of these on the window, and the prompt script cancels it if that prompt is open. */
export const PROMPT_EVENTS: Record<Prompt, string> = {
  passkey: "tiller-passkey",
  screen: "tiller-screen",
  payment: "tiller-payment",
};
