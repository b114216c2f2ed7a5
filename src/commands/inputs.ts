// Pieces of input that many commands share.
import * as z from "zod";
import { usageError } from "../base/errors.ts";
import type { Point } from "../contract/page/api.ts";
import { parsePoint, parseTarget } from "../tab/see/target.ts";

export const Target = z
  .string()
  .transform(parseTarget)
  .meta({ format: "target", description: "@e5, 'button \"Save\"', text=…, label=…, testid=…, CSS, xpath=… or X,Y." });

export const PointText = z.string().transform((text): Point => {
  const point = parsePoint(text);
  if (point) return point;
  throw usageError(`${JSON.stringify(text)} is not a pair of numbers.`, { goal: "Write it like 120,48" });
});

export const flag = (description: string): z.ZodOptional<z.ZodBoolean> => z.boolean().optional().describe(description);

export const PageNumber = z.int().min(1).optional().describe("Which page of a long answer to show.");
