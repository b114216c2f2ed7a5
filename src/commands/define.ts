// A command is defined once. Parsing, help, tool schemas and the reference all derive from its definition.
import * as z from "zod";
import type { ErrorData } from "../base/errors.ts";
import type { Environment } from "../base/paths.ts";
import type { Spell } from "../contract/catalogue/spelling.ts";
import type { Answer, Approval, ApprovalRequest, Caller, Image, Mode } from "../contract/socket/messages.ts";
import type { Question } from "../policy/approvals.ts";
import type { FileAccess } from "../policy/files.ts";
import type { Masker } from "../policy/masking/masker.ts";
import type { Secrets } from "../policy/masking/secrets.ts";
import type { Need, Permissions } from "../policy/permissions.ts";
import type { Sites } from "../policy/sites.ts";
import type { Request, Target } from "../settings/call.ts";
import type { Settings } from "../settings/settings.ts";
import type { Access } from "../tab/access/access.ts";
import type { Operation } from "../tab/operation.ts";
import { explainWall } from "../tab/see/walls.ts";
import { type Outcome, observe } from "../tab/settle/observe.ts";
import { lateChanges, type Report, renderReport } from "../tab/settle/report.ts";
import type { TabSet } from "../tab/tab-set.ts";
import type { Turn } from "../tab/turn.ts";
import type { SessionState } from "./session-state.ts";

/**
 * What has to be there before a command runs. `own tab` is the current one unless the session only found that on the
 * screen; a page command opens one if there is none. `session` leaves tabs to its steps, and `nothing` needs no browser.
 */
export type Uses = "current tab" | "own tab" | "tab list" | "session" | "nothing";

/** What an answer holds of a page, for clients that drop old views. */
export interface Showing {
  /** The tab whose snapshot it holds, if it holds one. */
  tab?: string;
  isPart?: boolean;
  /** The answer without what the page held. */
  rest?: string;
}

export interface SessionContext {
  caller: Caller;
  home: string;
  tabs: TabSet;
  settings: Settings;
  files: FileAccess;
  permissions: Permissions;
  access: Access;
  state: SessionState;
  sites: Sites;
  operation: Operation;
  quiet: boolean;
  spell: Spell;
  progress(message: string): void;
  /** Asks a person. With nobody to ask, the answer is no. */
  approve(request: ApprovalRequest): Promise<Approval>;
  /** Throws unless a person says yes, or has said so for this session or for always. */
  requireApproval(question: Question): Promise<void>;
  secrets: Secrets;
  /** For a value that the caller asked for by name: gives a stand-in that becomes the value after masking. Quote it. */
  reveal(value: string): string;
  /** Answers are masked anyway, but a file that a command writes is not. */
  fileMasker(): Promise<Masker>;
  /** Adds lines to the top of the answer. */
  notify(...lines: string[]): void;
  /** Adds a picture for clients that can show one. */
  attach(image: Image): void;
  /** Takes a turn at the current tab, with a deadline of its own, for a command that needs one only for a while. */
  takeTurn<Result>(work: (turn: Turn) => Promise<Result>, limit?: number): Promise<Result>;
  /** This is for a command that learns only as it runs which tab it needs. */
  prepare(uses: Uses): Promise<void>;
  /** Runs another command as part of this call, through policy like any other. */
  step(command: string, input: unknown): Promise<Answer>;
  /** Throws if `step` would refuse that input as bad usage. */
  validate(command: string, input: unknown): void;
  /** Gives whether the session was open. */
  closeSession(): Promise<boolean>;
}

export interface PageContext extends SessionContext {
  turn: Turn;
}

export interface LocalContext {
  home: string;
  env: Environment;
  caller: Caller;
  signal: AbortSignal;
  progress(message: string): void;
  /** Adds lines to the top of the answer, also if the command then fails. */
  notify(...lines: string[]): void;
  /** Asks a person. With nobody to ask, the answer is no. */
  approve(request: ApprovalRequest): Promise<Approval>;
  /** Runs another command as this client, starting the daemon if that one needs it. */
  step(command: string, input: unknown): Promise<Answer>;
  /** Commands that move a session from one browser to another use these. */
  daemons: {
    /** Gives the daemon that the next call would go to. */
    current(): Promise<string>;
    forMode(mode: Mode): string;
    send(target: Target, request: Request): Promise<Answer>;
    /** From now on this client goes where the session was moved, whatever options it began with. */
    follow(): void;
  };
}

export interface Described<Name extends string, Input extends z.ZodObject, Data> {
  name: Name;
  summary: string;
  input: Input;
  positionals?: (keyof z.output<Input> & string)[];
  examples: string[];
  stdin?: keyof z.output<Input> & string;
  printsValue?: boolean;
  isForTerminal?: boolean;
  /** Its data is the page's own, keys and all. */
  givesPageValue?: boolean;
  /** It changes neither the page nor any file. */
  readOnly?: boolean;
  render(data: Data, spell: Spell): string;
  /** A command that can fail and still have something to show gives its error here. */
  failure?(data: Data): ErrorData | undefined;
}

interface InDaemon<Name extends string, Input extends z.ZodObject, Data, Context> extends Described<Name, Input, Data> {
  needs(input: z.output<Input>, caller: Caller): Need;
  /** A command that is meant to be long gives its limit in milliseconds. */
  limit?: number;
  uses: Uses | { of(input: z.output<Input>): Uses }["of"];
  /** It only asks how things stand, so it waits for nobody, takes no news and is not logged. */
  isPassive?: boolean;
  /** A command declares this if a later look at the page replaces all that it answers with. */
  shows?(data: Data, input: z.output<Input>, spell: Spell): Showing;
  run(input: z.output<Input>, context: Context): Promise<Data>;
}

/** Takes no turn at a tab, so it works while a page is busy or blocked. */
export interface SessionCommand<Name extends string = string, Input extends z.ZodObject = z.ZodObject, Data = unknown>
  extends InDaemon<Name, Input, Data, SessionContext> {
  scope: "session";
  /** Its own answer covers errors and failed requests, so no notice repeats them. */
  showsFaults?: boolean;
}

export interface PageCommand<Name extends string = string, Input extends z.ZodObject = z.ZodObject, Data = unknown>
  extends InDaemon<Name, Input, Data, PageContext> {
  scope: "page";
  /** A workflow that is being recorded takes it as a step. */
  isRecorded?: boolean;
  /** Skips the look for late changes: its answer is the page, or the page cannot answer yet. */
  skipsFirstLook?: boolean;
}

/** Runs in the client's own process, with no daemon and no browser. */
export interface LocalCommand<Name extends string = string, Input extends z.ZodObject = z.ZodObject, Data = unknown>
  extends Described<Name, Input, Data> {
  scope: "local";
  run(input: z.output<Input>, context: LocalContext): Promise<Data>;
}

export type DaemonCommand = SessionCommand | PageCommand;
export type Command = DaemonCommand | LocalCommand;

type Declared<Kind extends { uses: unknown }> = Omit<Kind, "scope" | "uses"> & Partial<Pick<Kind, "uses">>;

export function pageCommand<Name extends string, Input extends z.ZodObject, Data>(
  command: Declared<PageCommand<Name, Input, Data>>,
): PageCommand<Name, Input, Data> {
  return { uses: "current tab", ...command, scope: "page" };
}

export function sessionCommand<Name extends string, Input extends z.ZodObject, Data>(
  command: Declared<SessionCommand<Name, Input, Data>>,
): SessionCommand<Name, Input, Data> {
  return { uses: "current tab", ...command, scope: "session" };
}

export function localCommand<Name extends string, Input extends z.ZodObject, Data>(
  command: Omit<LocalCommand<Name, Input, Data>, "scope">,
): LocalCommand<Name, Input, Data> {
  return { ...command, scope: "local" };
}

export const Until = { until: z.string().min(1).optional().describe("Also wait for this text to appear.") };

type ActionInput<Shape extends z.ZodRawShape> = z.ZodObject<Shape & typeof Until, z.core.$strict>;

interface Action<Name extends string, Shape extends z.ZodRawShape>
  extends Pick<
    PageCommand<Name, ActionInput<Shape>, Report>,
    "name" | "summary" | "positionals" | "examples" | "isRecorded" | "skipsFirstLook" | "stdin" | "readOnly" | "limit"
  > {
  input: Shape;
  uses?: Uses;
  /** The `act` tier unless it says otherwise. */
  needs?(input: z.output<ActionInput<Shape>>, caller: Caller): Need;
  act(input: z.output<ActionInput<Shape>>, context: PageContext): Promise<Outcome>;
}

/** A command that answers with what it changed. */
export function action<Name extends string, Shape extends z.ZodRawShape>({
  input,
  act,
  needs = () => ({ tier: "act" }),
  ...described
}: Action<Name, Shape>): PageCommand<Name, ActionInput<Shape>, Report> {
  return pageCommand<Name, ActionInput<Shape>, Report>({
    isRecorded: true,
    ...described,
    input: z.strictObject({ ...input, ...Until }) as ActionInput<Shape>,
    needs,
    async run(given, context) {
      const { until } = given as { until?: string };
      const report = await observe(context.turn, { until, quiet: context.quiet }, () => act(given, context));
      const { wall } = report;
      if (wall)
        report.warnings.push(explainWall(wall, context.permissions.situation.mode, context.tabs, context.spell));
      return { ...report, happenings: context.tabs.takeNews(context.access) };
    },
    render: renderReport,
    shows: (report, _, spell) => ({
      tab: report.snapshot?.tab,
      rest: renderReport({ ...report, snapshot: undefined, changes: undefined }, spell),
    }),
    failure: ({ error }) => error,
  });
}

export const toRead = (): Need => ({ tier: "read" });
export const toAct = (): Need => ({ tier: "act" });
/** A command with this need has no use for the page in the current tab. */
export const inAnyTab = (tier: Need["tier"]) => (): Need => ({ tier, anyTab: true });

/** Takes a turn at the current tab, and first tells what the page did by itself, as a page command does. */
export function onCurrentTab<Result>(
  { takeTurn, notify, spell, quiet }: SessionContext,
  work: (turn: Turn) => Promise<Result>,
  limit?: number,
): Promise<Result> {
  return takeTurn(async (turn) => {
    notify(...(await lateChanges(turn, spell, quiet)));
    return work(turn);
  }, limit);
}
