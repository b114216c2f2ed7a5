import type { PageModule } from "../api.ts";
import type { Culprit } from "./layout.ts";

export const VITALS = ["LCP", "CLS", "INP", "FCP", "TTFB"] as const;

export interface Vital {
  name: (typeof VITALS)[number];
  /** Milliseconds, except for CLS. */
  value: number;
  rating: "good" | "needs-improvement" | "poor";
  /** The time is split into named phases. */
  parts: Record<string, number>;
  element?: Culprit;
  /** The LCP's image, or the resource that held up the first paint longest. */
  url?: string;
  shift?: { pixels: number; at: number; pusher?: Culprit };
  script?: { url: string; name: string; milliseconds: number };
}

export interface VitalsApi {
  measure(): Promise<Vital[]>;
}

export const vitalsModule: PageModule<VitalsApi> = { name: "vitals" };
