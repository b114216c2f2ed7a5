// A session's latest calls, as a person who is watching sees them.
import { clip } from "../../base/text.ts";
import type { Answer } from "../../contract/socket/messages.ts";
import type { CommandState } from "../../contract/socket/watching.ts";
import type { ConfiguredCall } from "../../settings/call.ts";

const KEPT_COMMANDS = 50;
const MAX_SUBJECT = 300;
const MAX_DETAIL = 800;
/** Anything else may be free text, and a password may be in it before anything knows it for one. */
const SHOWN_INPUT = ["do", "target", "from", "to", "url", "path", "id", "name", "direction", "answer"];

export class CommandFeed {
  #commands: CommandState[] = [];
  #running = 0;

  get isBusy(): boolean {
    return this.#running > 0;
  }

  begin(
    id: number,
    { command, input, caller }: ConfiguredCall,
  ): { progress(text: string): void; end(answer: Answer): void } {
    const shown: CommandState = {
      id,
      agent: caller.agent,
      name: command,
      subject: subjectOf(input),
      startedAt: Date.now(),
      state: "running",
      detail: "",
    };
    this.#commands = [...this.#commands.slice(1 - KEPT_COMMANDS), shown];
    const began = performance.now();
    this.#running++;
    return {
      progress: (text) => {
        shown.detail = text;
      },
      end: (answer) => {
        this.#running--;
        const parts = [answer.ok ? "" : answer.error.message, ...answer.notices, clip(answer.text, MAX_DETAIL)];
        shown.state = answer.ok ? "ok" : "failed";
        shown.milliseconds = Math.round(performance.now() - began);
        shown.detail = structuredClone(clip(parts.filter(Boolean).join("\n"), MAX_DETAIL));
      },
    };
  }

  list(mask: (text: string) => string): CommandState[] {
    return this.#commands.map((command) => ({
      ...command,
      subject: clip(mask(command.subject), MAX_SUBJECT),
      detail: mask(command.detail),
    }));
  }
}

function subjectOf(input: unknown): string {
  const given = (input ?? {}) as Record<string, unknown>;
  if (Array.isArray(given.steps)) return given.steps.slice(0, 20).map(subjectOf).join(" → ");
  const words = SHOWN_INPUT.map((key) => given[key]).filter((value) => typeof value === "string");
  return clip(words.join(" "), MAX_SUBJECT * 2);
}
