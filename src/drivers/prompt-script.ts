// No protocol tells when a browser puts up a prompt of its own, so the calls that raise one are watched in the page.
import { PROMPT_EVENTS, type Prompt } from "../contract/page/prompts.ts";

type Method = (...args: unknown[]) => Promise<unknown>;

/** It is sent as source, so it uses nothing from outside itself. */
function watchPrompts(events: typeof PROMPT_EVENTS): void {
  const window = globalThis as unknown as EventTarget & Record<string, { prototype: Record<string, Method> }>;
  const { apply } = Reflect;

  function watch(prompt: Prompt, owner: string, name: string, raises = (_: object): boolean => true): void {
    const methods = window[owner]?.prototype;
    if (!methods?.[name]) return;
    let open = 0;
    window.addEventListener(events[prompt], (event) => open > 0 && event.preventDefault());
    methods[name] = new Proxy(methods[name], {
      apply(method, self: unknown, args: unknown[]) {
        const answer = apply(method, self, args);
        if (!raises(Object(args[0]))) return answer;
        open++;
        return answer.finally(() => open--);
      },
    });
  }

  // A conditional request only offers passkeys in a field's autofill.
  const isModal = (options: { publicKey?: unknown; mediation?: unknown }): boolean =>
    options.publicKey !== undefined && options.mediation !== "conditional";
  watch("passkey", "CredentialsContainer", "create", isModal);
  watch("passkey", "CredentialsContainer", "get", isModal);
  watch("screen", "MediaDevices", "getDisplayMedia");
  watch("payment", "PaymentRequest", "show");
}

/** To run in each new document, in the page's world, before its scripts. */
export const PROMPT_SCRIPT = `(${watchPrompts})(${JSON.stringify(PROMPT_EVENTS)});`;
