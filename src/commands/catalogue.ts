// Runs at build time.
import * as z from "zod";
import type { Catalogue, Schema } from "../contract/catalogue/catalogue.ts";
import type { Command } from "./define.ts";
import { daemonFamilies } from "./index.ts";
import { localFamilies } from "./local.ts";

type Families = typeof daemonFamilies | typeof localFamilies;
type ValuesOf<Families> = Families extends unknown ? Families[keyof Families] : never;
export type AnyCommand = ValuesOf<Families>[number];

export function makeCatalogue(): Catalogue {
  const families: [string, Command[]][] = [...Object.entries(daemonFamilies), ...Object.entries(localFamilies)];
  return families.flatMap(([family, commands]) =>
    commands.map(({ name, summary, positionals = [], examples, input, scope, ...declared }) => {
      const { $schema: _, ...schema } = z.toJSONSchema(input, { io: "input", override: dropSafeIntegerBounds });
      const { printsValue = false, readOnly = false, stdin, isForTerminal } = declared;
      const entry = { name, family, summary, positionals, examples, input: schema as Schema };
      return { ...entry, local: scope === "local", printsValue, readOnly, stdin, isForTerminal };
    }),
  );
}

/** They say nothing, and would cost a model tokens. */
function dropSafeIntegerBounds({ jsonSchema }: { jsonSchema: z.core.JSONSchema.BaseSchema }): void {
  if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
  if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
}
