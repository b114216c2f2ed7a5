// `import { connect } from "pi-tiller"`
import { TillerError } from "../../base/errors.ts";
import type { Mode, Success } from "../../contract/socket/messages.ts";
import { type CallOptions, Client, type ClientOptions } from "../client.ts";
import type { commands } from "./commands.ts";

export { type CallOptions, type Success, TillerError };

type Commands = typeof commands;
export type CommandName = keyof Commands;
/** A command with no input of its own has an index signature that would refuse the common options. */
type Declared<Input> = { [Key in keyof Input as string extends Key ? never : Key]: Input[Key] };
export type InputOf<Name extends CommandName> = Declared<Commands[Name]["input"]> & {
  quiet?: boolean;
  timeout?: number;
};
export type DataOf<Name extends CommandName> = Commands[Name]["data"];

export interface ConnectOptions
  extends Pick<ClientOptions, "session" | "profile" | "cwd" | "env" | "workspace" | "node"> {
  mode?: Mode;
  agent?: string;
}

export interface Tiller {
  /** Rejects with a `TillerError`. */
  call<Name extends CommandName>(
    command: Name,
    ...rest: object extends InputOf<Name>
      ? [input?: InputOf<Name>, options?: CallOptions]
      : [input: InputOf<Name>, options?: CallOptions]
  ): Promise<Success<DataOf<Name>>>;
  /** Leaves the session open; the command `close` ends it. */
  disconnect(): void;
}

/** This starts nothing until the first call. */
export function connect(options: ConnectOptions = {}): Tiller {
  const client = new Client({ agent: "library", ...options, dialect: "library" });
  return {
    async call(command, ...[input, callOptions]) {
      const answer = await client.call(command, input, callOptions);
      if (!answer.ok) throw new TillerError(answer.error);
      return answer as Success<never>;
    },
    disconnect: () => client.disconnect(),
  };
}
