// For text that no session has seen, such as a setting or the input of a local command.
import type { Source } from "./places.ts";
import { Secrets } from "./secrets.ts";

export const maskByPlace = (text: string, source?: Source): string => new Secrets().mask(text, { source });
