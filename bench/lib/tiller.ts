// The built Tiller, in a scratch home.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { cliPath } from "../../scripts/lib/project.ts";
import type { CallOptions, CommandName, ConnectOptions } from "../../src/clients/library/index.ts";
import { type CommandLine, commandLine, type Place } from "./clients.ts";
import type { Scratch } from "./scratch.ts";

// The build is what is measured, and the source has its types.
const { connect }: typeof import("../../src/clients/library/index.ts") = await import(
  import.meta.resolve("../../dist/library.js")
);

export const SESSION = "bench";

export function tillerPlace({ cwd, env, home, browser }: Scratch, mode: ConnectOptions["mode"] = "fresh"): Place {
  return { cwd, env: { ...env, TILLER_HOME: home, CHROME_PATH: browser, TILLER_MODE: mode, TILLER_SESSION: SESSION } };
}

export const tillerCli = (place: Place): CommandLine => commandLine([process.execPath, cliPath], place);

export interface TillerLibrary {
  /** Gives the answer's text. Names and inputs often come from tables, so Tiller checks them and tsc does not. */
  call(name: string, input?: object, options?: CallOptions): Promise<string>;
  stop(): Promise<unknown>;
}

export function tillerLibrary(place: Place, session = SESSION): TillerLibrary {
  const tiller = connect({ ...place, session });
  return {
    call: async (name, input = {}, options) => (await tiller.call(name as CommandName, input, options)).text,
    stop: () => tiller.call("daemon stop").finally(() => tiller.disconnect()),
  };
}

export const daemonPid = ({ home }: Scratch): string => readFileSync(join(home, "run", "fresh.pid"), "utf8").trim();
