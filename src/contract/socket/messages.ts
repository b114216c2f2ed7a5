import type { ErrorData } from "../../base/errors.ts";

export const PROTOCOL_VERSION = 2;

export const MODES = ["persistent", "fresh", "existing"] as const;
export type Mode = (typeof MODES)[number];

/** The syntax in which hints and remedies are spelled. */
export type Dialect = "cli" | "tools" | "library";

export interface Caller {
  /** An assertion, not a proof. */
  agent: string;
  dialect: Dialect;
  cwd: string;
  /** The folders that files may be read from. */
  workspace: string[];
  tempFolder: string;
  session: string;
  /** Whether a person can be asked through this client. */
  canApprove: boolean;
}

export interface Image {
  data: string;
  mimeType: string;
}

/** Which parts of an answer the client will use; a large page is then not sent twice. */
export interface Wanted {
  text?: boolean;
  data?: boolean;
  images?: boolean;
  page?: boolean;
}

/** The last view of a page that an answer holds. */
export interface ShownPage {
  tab: string;
  /** It shows only a part, and so replaces no earlier view. */
  isPart?: boolean;
  /** What is left of the answer once a later view replaces this one. An answer that holds other results has none. */
  rest?: string;
}

interface Remarks {
  /** What happened since the last answer, and other things that the caller has to know. Read before the text. */
  notices: string[];
  text: string;
  page?: ShownPage;
}

export interface Success<Data = unknown> extends Remarks {
  ok: true;
  data: Data;
  images: Image[];
}

/** `text` is what was done before the failure, such as the earlier steps of a batch. */
export interface Failure extends Remarks {
  ok: false;
  error: ErrorData;
  data?: unknown;
}

export type Answer<Data = unknown> = Success<Data> | Failure;

export interface ApprovalRequest {
  question: string;
  /** What will really happen, one fact a line. */
  details: string[];
  /** The ways to say yes; by default all three. */
  choices?: Exclude<Approval, "no">[];
}

export type Approval = "no" | "once" | "session" | "always";

export interface SessionSummary {
  name: string;
  mode: Mode;
  profile?: string;
  tabs: number;
  url?: string;
  /** A video of it is being made. */
  video?: boolean;
}

export interface CallMessage {
  type: "call";
  id: number;
  command: string;
  input: unknown;
  caller: Caller;
  wanted: Wanted;
}

/** The shapes of `hello`, `stop`, `closing` and `incompatible` never change, so that any two versions can part. */
export type ClientMessage =
  | { type: "hello"; protocol: number; build: string }
  | { type: "stop" }
  | { type: "survey" }
  /** See `watching.ts`. */
  | { type: "viewer"; message: object }
  | CallMessage
  | { type: "cancel"; id: number }
  | { type: "approval"; id: number; approval: Approval };

export type DaemonMessage =
  /** The daemon is ending, and ran no call from this connection that it has not answered. */
  | { type: "closing" }
  | { type: "incompatible"; protocol: number }
  | { type: "sessions"; sessions: SessionSummary[] }
  | { type: "watched"; message: object }
  | { type: "progress"; id: number; message: string }
  | { type: "approve"; id: number; request: ApprovalRequest }
  | { type: "answer"; id: number; answer: Answer };

export function failure(error: ErrorData): Failure {
  return { ok: false, error, notices: [], text: "" };
}
