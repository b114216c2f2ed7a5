import type { PageModule } from "../api.ts";
import type { Culprit } from "./layout.ts";

export interface Finding {
  rule: string;
  impact: "critical" | "serious" | "moderate" | "minor";
  advice: string;
  total: number;
  /** The first of them; none for a finding about the page as a whole. */
  elements: (Culprit & { detail?: string })[];
}

export interface AuditApi {
  /** Rules about a whole page do not apply to a frame. */
  run(options: { isFrame: boolean; within?: number; perRule: number }): Promise<Finding[]>;
}

export const auditModule: PageModule<AuditApi> = { name: "audit" };
