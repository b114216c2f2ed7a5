// Prompts of the browser's own, which no protocol reports.
import { PROMPT_EVENTS, type Prompt } from "../../contract/page/prompts.ts";

/** The prompt script answers this. It is missing in a document that was there before Tiller. */
export function openPrompt(): Prompt | undefined {
  const prompts = Object.keys(PROMPT_EVENTS) as Prompt[];
  return prompts.find((prompt) => !dispatchEvent(new Event(PROMPT_EVENTS[prompt], { cancelable: true })));
}

/** No site may use this relying party, so the request fails before anybody is asked anything. */
function requestNothing(signal?: AbortSignal): Promise<string> {
  const publicKey = { challenge: new Uint8Array(16), rpId: "invalid" };
  return Promise.resolve(navigator.credentials?.get({ publicKey, signal })).then(
    () => "",
    (error: Error) => error.name,
  );
}

/** Chromium takes one request from a document at a time, and says so to a second. */
export async function awaitsPasskey(): Promise<boolean> {
  return openPrompt() === "passkey" || (await requestNothing()) === "OperationError";
}

/** To abort a request is to cancel whichever one the document has open. */
export async function cancelPasskey(): Promise<void> {
  const stop = new AbortController();
  const request = requestNothing(stop.signal);
  stop.abort();
  await request;
}
