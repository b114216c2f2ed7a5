// The shape of an entry in the table of commands that the row `commands` times.
import type { Call, Calls, Dialect } from "../tools/tool.ts";
import type { Control } from "./controls.ts";
import type { PageFacts } from "./pages.ts";

export type Page = PageFacts & { url: string; helperUrl: string };

/** These make another entry's call differ from its timed form. */
export interface Changes {
  url?: string;
  control?: Control;
  point?: [x: number, y: number];
  width?: number;
  scheme?: string;
}

export interface Trial extends Changes {
  page: Page;
  /** The page shows this word, and no other trial has it. */
  word: string;
  cwd: string;
  /** The command's file goes here. */
  path: string;
  /** This names the tab that the trial opened, once it has. */
  id: string;
  /** Gives the tool's target for a control. */
  at(control: Control): string;
  /** Makes another entry's call, untimed. */
  run(command: string, changes?: Changes): Promise<string>;
  /** Throws unless the expression is true in the page. */
  assert(expression: string): Promise<void>;
}

export interface ExpectedFile {
  extension: string;
  is(bytes: Buffer, trial: Trial): boolean;
}

/** Each tool that can do the command has its call, or a list of calls, under its dialect. */
export type Entry = { [Key in Dialect]?: (trial: Trial) => Calls[Key] | Calls[Key][] } & {
  /** This expression runs in the page before each call, untimed. */
  setUp?(trial: Trial): string;
  before?(trial: Trial): unknown;
  /** This expression must be true in the page afterwards. */
  holds?(trial: Trial): string;
  /** The answer must hold these texts. */
  shows?(trial: Trial): string | string[];
  file?: ExpectedFile;
  /** This is a last check, which may also tidy up. */
  after?(trial: Trial, answer: string): unknown;
  /** The controls' refs are looked up first. */
  usesRefs?: boolean;
  /** The command ends in a new document. */
  loads?: boolean;
  /**
   * The page has little bearing on the command, or it is the browser's own long work. It is timed on the first page
   * alone, unless `--commands` names it.
   */
  onePage?: boolean;
};

export function callsOf(entry: Entry, dialect: Dialect, trial: Trial): Call[] {
  const calls = entry[dialect]?.(trial);
  if (!calls) throw new Error(`The entry has no call for ${dialect}.`);
  return (Array.isArray(calls[0]) ? calls : [calls]) as Call[];
}
