// What /browser and /workflows are made of: lists, questions, and commands that a person runs.
import { harmless } from "../../base/text.ts";
import type { Approval, ApprovalRequest, Mode } from "../../contract/socket/messages.ts";
import { Client } from "../client.ts";
import type { CommandName, DataOf } from "../library/index.ts";
import { questionOf } from "../tools/approval.ts";
import type { Context } from "./host.ts";

export type Item<Result = unknown> = [label: string, act: () => Result | Promise<Result>];
type Items<Result> = (Item<Result> | false | undefined)[];

const PROGRESS_KEY = "tiller-progress";
const SHOWN_LINES = 30;

export class Menu {
  /** This client speaks for the conversation's own session. */
  readonly client: Client;
  readonly #context: Context;
  readonly #node: string | undefined;

  constructor(context: Context, client: Client, node: string | undefined) {
    this.#context = context;
    this.client = client;
    this.#node = node;
  }

  /** Escape gives undefined. */
  async choose<Result>(title: string, items: Items<Result>): Promise<Result | undefined> {
    const offered = items.flatMap((item) =>
      item ? [{ label: harmless(item[0]).replaceAll("\n", " "), act: item[1] }] : [],
    );
    const labels = offered.map(({ label }) => label);
    const chosen = await this.#context.ui.select(harmless(title), labels);
    return offered.find(({ label }) => label === chosen)?.act();
  }

  pick<Value extends string>(title: string, labels: Record<Value, string>): Promise<Value | undefined> {
    const entries = Object.entries(labels) as [Value, string][];
    return this.choose(
      title,
      entries.map(([value, label]) => [label, () => value]),
    );
  }

  /** The refusal is first, so that a stray Enter destroys nothing. */
  async confirm(title: string, yes: string): Promise<boolean> {
    return (await this.pick(title, { no: "No", yes })) === "yes";
  }

  /** Escape gives undefined. */
  async ask(title: string): Promise<string | undefined> {
    return (await this.#context.ui.input(harmless(title)))?.trim();
  }

  tell(text: string, isError = false): void {
    const lines = harmless(text).split("\n");
    const rest = lines.length > SHOWN_LINES ? [`… ${lines.length - SHOWN_LINES} more lines`] : [];
    this.#context.ui.notify([...lines.slice(0, SHOWN_LINES), ...rest].join("\n"), isError ? "error" : "info");
  }

  /** Runs a command for its data, and shows nothing unless it fails. */
  async read<Name extends CommandName>(command: Name): Promise<DataOf<Name> | undefined> {
    const answer = await this.client.call(command, {});
    if (answer.ok) return answer.data as DataOf<Name>;
    this.tell(answer.error.message, true);
    return undefined;
  }

  /** Runs a command and shows its outcome. By default it runs in this conversation's session. */
  async run(command: string, input: object, where?: { session?: string; mode?: Mode }): Promise<void> {
    const { ui, cwd } = this.#context;
    // What Pi was started with is for its own session, and would send this to another browser.
    const { TILLER_MODE: _, TILLER_PROFILE: __, ...env } = process.env;
    const isOwn = !where?.mode && (where?.session ?? this.client.session) === this.client.session;
    const options = { cwd, env, node: this.#node, defaultSession: this.client.session, ...where };
    const client = isOwn ? this.client : new Client({ ...options, dialect: "tools", agent: "pi" });
    const onApprove = async (request: ApprovalRequest): Promise<Approval> => {
      const { text, options, approvalOf } = questionOf(request);
      return approvalOf(await ui.select(text, options));
    };
    const onProgress = (text: string): void => ui.setStatus(PROGRESS_KEY, harmless(text));
    onProgress(`${command}…`);
    const answer = await client.call(command, input, { onApprove, onProgress, wanted: { text: true } });
    ui.setStatus(PROGRESS_KEY, undefined);
    if (!isOwn) client.disconnect();
    const problem = answer.ok ? [] : [answer.error.message];
    // The call that a hint ends in is for a model.
    const text = answer.text.replace(/; [^;\n]*: browser_\w+.*/g, "");
    this.tell([...problem, ...answer.notices, text].filter(Boolean).join("\n") || "done", !answer.ok);
  }
}
