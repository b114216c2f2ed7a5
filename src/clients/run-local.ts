// This file is loaded only for a local command, so that no other call pays for zod.
import { asTillerError } from "../base/errors.ts";
import { harmless } from "../base/text.ts";
import type { LocalCommand, LocalContext } from "../commands/define.ts";
import { localFamilies } from "../commands/local.ts";
import { findCommand, validate } from "../commands/validate.ts";
import type { Spell } from "../contract/catalogue/spelling.ts";
import { type Answer, failure } from "../contract/socket/messages.ts";

export async function runLocal(
  name: string,
  given: unknown,
  fromClient: Omit<LocalContext, "notify">,
  spell: Spell,
): Promise<Answer> {
  const notices: string[] = [];
  const context: LocalContext = { ...fromClient, notify: (...lines) => notices.push(...lines.map(harmless)) };
  try {
    const command = findCommand<LocalCommand>(Object.values(localFamilies).flat(), name);
    const data = await command.run(validate(command, given, context.caller.dialect).input, context);
    const remarks = { data, text: harmless(command.render(data, spell)), notices };
    const error = command.failure?.(data);
    return error ? { ...remarks, ok: false, error } : { ...remarks, ok: true, images: [] };
  } catch (error) {
    return { ...failure(asTillerError(error).toJSON()), notices };
  }
}
