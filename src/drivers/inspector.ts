// What a developer's tools can do to a page.
import type { NodeId } from "../contract/page/api.ts";
import type { Place, ScriptLister } from "./capture.ts";

export interface Screen {
  width: number;
  height: number;
  scale: number;
  mobile: boolean;
  touch: boolean;
}

/** Whatever is absent is as the browser has it. */
export interface Emulation {
  screen?: Screen;
  userAgent?: { text: string; platform?: string };
  media?: "print";
  /** The keys are names such as `prefers-color-scheme`. */
  mediaFeatures?: Record<string, string>;
  locale?: string;
  timezone?: string;
  geolocation?: { latitude: number; longitude: number };
  permissions?: string[];
  offline?: boolean;
  /** The latency is in milliseconds, and the rates are in bytes a second. */
  network?: { latency: number; download: number; upload: number };
  cpuSlowdown?: number;
}

export interface Declaration {
  name: string;
  value: string;
  important: boolean;
  valid: boolean;
  /** What a shorthand sets; any other property is its own. */
  longhands: string[];
  place?: Place;
}

export interface StyleRule {
  selector: string;
  origin: "browser" | "author" | "inline";
  /** The at-rules around it, such as `@media (width < 600px)`. */
  conditions: string[];
  layer?: string;
  sourceMapUrl?: string;
  declarations: Declaration[];
}

export interface Styles {
  /** The element's rules and then each ancestor's, each list with the weakest rule first. */
  levels: StyleRule[][];
  computed: Record<string, string>;
}

export interface PageTool {
  name: string;
  description: string;
  inputSchema?: unknown;
  readOnly?: boolean;
}

export interface Inspector {
  scripts: ScriptLister;
  /** Fetches a file as the developer's tools would; undefined if that fails. */
  load(url: string): Promise<string | undefined>;
  bypassCache(bypass: boolean): Promise<void>;
  /** A page that a rule supplied has no network address, and so is otherwise kept from the servers on this machine. */
  allowLoopback(origin: string): Promise<void>;
  /** Replaces all that was emulated before. */
  emulate(emulation: Emulation): Promise<void>;
  /** `document` is one of this page's `DocumentDriver`s. */
  styles(document: object, element: NodeId): Promise<Styles>;
  /** Gives false if the browser is already being traced. */
  startTrace(): Promise<boolean>;
  /** Gives JSON in the Trace Event format. If it covers other pages too, `frame` is the id that this one has there. */
  stopTrace(): Promise<{ json: string; frame?: string; truncated: boolean }>;
  /** Gives JSON in V8's format, or undefined if it is longer than `limit`. */
  heapSnapshot(limit: number): Promise<string | undefined>;
  /** Gives undefined where the browser has no WebMCP. */
  tools(): Promise<PageTool[] | undefined>;
  callTool(name: string, input: object, signal: AbortSignal): Promise<{ output: unknown } | { error: string }>;
}
