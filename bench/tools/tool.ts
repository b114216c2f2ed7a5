// What the benchmark asks of each tool that it measures.
import type { Scratch } from "../lib/scratch.ts";

/** An answer is a string, or one for each call made. */
export type Answer = string | string[];
export type Input = Record<string, unknown>;

/** Tiller is given the words of its command line, whatever the interface. */
export type Words = string[];
/** A peer is given an MCP tool and its input. Without `words`, its command line is that name and the input's values. */
export type PeerCall = [name: string, input?: Input, words?: Words];

export interface Calls {
  tiller: Words;
  agentBrowser: PeerCall;
  playwright: PeerCall;
  devtools: PeerCall;
}
export type Dialect = keyof Calls;
export type Call = Calls[Dialect];

/** Where a job has several ways, each is measured, and the product is credited with its best. */
export interface Jobs {
  open(url: string): Promise<Answer>;
  /** Each way gives the page's whole snapshot. A cold start uses the first. */
  load: Record<string, (url: string) => Promise<Answer>>;
  /** Each way shows the change without being told where it is. */
  click: Record<string, { prepare?(): Promise<unknown>; run(ref: string): Promise<Answer> }>;
  /** Each way is told which element will change. */
  clickAndRead: Record<string, (ref: string, selector: string) => Promise<Answer>>;
  screenshot(path: string): Promise<Answer>;
  /** Only a tool that does not start at 1280×720 needs this. */
  setViewport?(width: number, height: number): Promise<unknown>;
  /** The same search of the page through two clients shows what the command line adds. */
  sameWork?: Record<"connected" | "commandLine", (text: string) => Promise<string>>;
}

export interface Driver<Given extends Call = Call> extends Jobs {
  /** The row `commands` times this call. */
  send(call: Given): Promise<Answer>;
  /** Calls that are not timed go this way, if the tool has another. */
  aside?(call: Given): Promise<Answer>;
  evaluate(expression: string): Promise<string>;
  /** This runs between commands. */
  refresh?(): Promise<void>;
  stop(): Promise<unknown>;
}

/** For `jobs` a tool is started as lean as it can be, and for `commands` with every feature turned on. */
export type Purpose = "jobs" | "commands";

export interface Tool {
  name: string;
  /** Tools of one product share a column. */
  product: string;
  via: "CLI" | "MCP" | "Pi" | "Library";
  /** An entry of the commands' table gives this tool's call under this key. */
  dialect: Dialect;
  /** This finds the ref on a line of the tool's snapshot. */
  refPattern: RegExp;
  /** The row `commands` then gives it selectors in place of refs, which is faster for it. */
  prefersSelectors?: boolean;
  /** By default a tool serves both purposes. */
  only?: Purpose;
  start(scratch: Scratch, purpose: Purpose): Promise<Driver>;
}
