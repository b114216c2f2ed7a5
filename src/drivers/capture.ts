// What a driver reports of a page's console and network.

/** Lines and columns count from 1. */
export interface Place {
  url: string;
  line: number;
  column: number;
}

export interface StackFrame extends Place {
  name?: string;
}

export interface Script {
  id: string;
  url: string;
  sourceMapUrl?: string;
}

/** Lists the scripts of a page or a worker. It starts the debugger for a moment, so it is called only on demand. */
export type ScriptLister = () => Promise<Script[]>;

export interface ConsoleMessage {
  level: "debug" | "log" | "info" | "warning" | "error";
  /** `exception` is an uncaught error, and `browser` the browser's own report. */
  source: "console" | "exception" | "browser";
  text: string;
  location?: Place;
  /** For errors and warnings. */
  stack?: StackFrame[];
  scripts?: ScriptLister;
}

export type HeaderMap = Record<string, string>;

/** In milliseconds; a phase that did not happen is absent. */
export interface Timing {
  blocked: number;
  dns?: number;
  /** Includes `ssl`. */
  connect?: number;
  ssl?: number;
  send: number;
  wait: number;
}

export interface StreamMessage {
  direction: "sent" | "received";
  at: number;
  /** An event stream's name for it, or `binary`, whose data is base64. */
  kind?: string;
  data: string;
}

export interface RequestDetail {
  /** As they were on the wire, where the browser tells; a response that CORS kept from the page is here too. */
  wire(): { sent: HeaderMap; received: HeaderMap; status?: number };
  /** Bodies stay in the browser until asked for, and are undefined once it has let go of them. */
  requestBody?(): Promise<string | undefined>;
  responseBody?(): Promise<Buffer | undefined>;
  /** For a response that has not ended: gives what has come so far, and then each further part. */
  followBody?(hear: (part: Buffer) => void): Promise<void>;
  initiator?: Place;
  statusText?: string;
  mimeType?: string;
  protocol?: string;
  address?: string;
  fromCache?: boolean;
  timing?: Timing;
  /** Over the network, with headers. */
  transferred?: number;
  /** The header or method that CORS objected to. */
  corsParameter?: string;
}

/** The driver updates it in place as the request goes on. */
export interface NetworkRequest {
  method: string;
  url: string;
  /** In lower case: `document`, `fetch`, `xhr`, `script`, `image` and so on. */
  type: string;
  isMainDocument: boolean;
  status?: number;
  failure?: string;
  /** The page or a navigation called it off, which is no fault. */
  cancelled?: boolean;
  startedAt: number;
  /** Its start by the browser's wall clock, which the page's scripts share. */
  wallTime?: number;
  lastHeardAt?: number;
  /** The browser will report no end unless the page reads the body. */
  endsOnlyIfRead?: boolean;
  endedAt?: number;
  detail?: RequestDetail;
}

export interface CaptureEvents {
  request: NetworkRequest;
  requestChanged: NetworkRequest;
  /** On a WebSocket or an event stream. */
  streamMessage: { request: NetworkRequest; message: StreamMessage };
  /** Any headers that were sent or received, so that credentials can be kept out of all output. */
  headers: HeaderMap;
  console: ConsoleMessage;
}
