// The pipeline's mask stage. A step's data is masked before it is rendered, so before it is quoted or cut.
import type { ErrorData } from "../../base/errors.ts";
import type { DaemonCommand } from "../../commands/define.ts";
import type { Answer } from "../../contract/socket/messages.ts";
import { Masker } from "../../policy/masking/masker.ts";
import { opaqueWordsIn } from "../../policy/masking/shape.ts";
import type { Session } from "../sessions/session.ts";

export class MaskStage {
  readonly #session: Session;
  /** The texts of this call's steps, which come back in the data of the command around them. */
  readonly #rendered = new Set<string>();

  constructor(session: Session) {
    this.#session = session;
  }

  /** A masker for a file, once the session has learned all that it can. */
  async forFile(): Promise<Masker> {
    return new Masker(this.#session.secrets, await this.#catchUp());
  }

  async data(data: unknown, { givesPageValue }: DaemonCommand): Promise<unknown> {
    const masker = await this.#maskerFor(JSON.stringify(data) ?? "");
    return givesPageValue ? masker.value(data) : masker.data(data, this.#rendered);
  }

  /** Masks what an answer holds besides its data and the text that was made from that. */
  async remarks(answer: Answer): Promise<Answer> {
    this.#rendered.add(answer.text);
    if (answer.ok && answer.notices.length === 0) return answer;
    const masker = await this.#maskerFor(JSON.stringify([answer.notices, answer.ok || answer.error]));
    const notices = answer.notices.map((line) => masker.ours(line));
    for (const line of notices) this.#rendered.add(line);
    if (answer.ok) return { ...answer, notices };
    return { ...answer, notices, ...masker.data<{ error: ErrorData }>({ error: answer.error }) };
  }

  /** Most answers hold nothing that could be a token, and need not wait for a response to be read. */
  async #maskerFor(text: string): Promise<Masker> {
    const { secrets } = this.#session;
    const words = secrets.hidesTokens ? opaqueWordsIn(text) : [];
    return new Masker(secrets, words.length === 0 || (await this.#catchUp(words)));
  }

  async #catchUp(words?: string[]): Promise<boolean> {
    const { all, current } = this.#session.tabs;
    const catching = all.map((tab) => {
      const canAnswer = tab === current && !tab.hindrance() && !tab.activity.isLeaving;
      return tab.secretWatcher.catchUp(canAnswer ? tab.view.main?.document : undefined, words);
    });
    return (await Promise.all(catching)).every(Boolean);
  }
}
