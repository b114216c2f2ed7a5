// Takes each call into the pipeline. It knows nothing of sockets, so it also runs in-process.
import { asTillerError, type TillerError, tillerError } from "../../base/errors.ts";
import { harmless } from "../../base/text.ts";
import { unlessAborted } from "../../base/time.ts";
import type { DaemonCommand } from "../../commands/define.ts";
import { daemonFamilies } from "../../commands/index.ts";
import { type Answer, failure } from "../../contract/socket/messages.ts";
import type { ConfiguredCall } from "../../settings/call.ts";
import type { Session } from "../sessions/session.ts";
import { SessionHost } from "../sessions/session-host.ts";
import type { Hooks } from "./call.ts";
import { controlsOf } from "./controls.ts";
import { Output } from "./output.ts";
import { Step } from "./step.ts";

const COMMANDS: DaemonCommand[] = Object.values(daemonFamilies).flat();

export type Message = Omit<ConfiguredCall, "type" | "id">;

const withPerson = (): TillerError =>
  tillerError(
    "timeout",
    "A person is signing in to this profile, and the tabs come back when they close that window.",
    { goal: "Wait for them, and look with", command: "status" },
  );

export class Engine extends SessionHost {
  readonly #allCommands = [...COMMANDS, ...controlsOf(this)];

  commandOf(message: Message): DaemonCommand | undefined {
    return this.#commandsFor(message).find(({ name }) => name === message.command);
  }

  call(message: Message, hooks: Hooks): Promise<Answer> {
    return this.withSession(message.caller.session, async (session) => {
      for (const warning of this.takeSettings(message)) session.tellOnce(warning);
      const answer = await this.#answer(message, hooks, session).catch((error) =>
        failure(asTillerError(error).toJSON()),
      );
      answer.notices.unshift(...[...session.takeUntold(message.caller.agent), ...this.untold.splice(0)].map(harmless));
      return answer;
    });
  }

  #commandsFor({ isInternal }: Message): DaemonCommand[] {
    return isInternal ? this.#allCommands : COMMANDS;
  }

  async #answer(message: Message, hooks: Hooks, session: Session): Promise<Answer> {
    const { command, input, caller, wanted } = message;
    while (this.pause && !this.commandOf(message)?.isPassive) {
      if (this.pause.isWithPerson) throw withPerson();
      await unlessAborted(hooks.signal, this.pause.over);
    }
    this.working++;
    try {
      const output = new Output(session, wanted);
      const call = { ...hooks, session, caller, output, commands: this.#commandsFor(message) };
      const answer = await new Step(call).answer(command, input);
      session.answerSent();
      return output.finish(answer);
    } finally {
      this.working--;
    }
  }
}
