// The one way that a command runs: validate, policy, the tab's queue, deadline, run, redact, budget.
import { newArtifact, writeOutput } from "../../artifacts/artifacts.ts";
import type { ErrorData } from "../../base/errors.ts";
import { clip, harmless } from "../../base/text.ts";
import { findCommand } from "../../commands/validate.ts";
import type { Answer, Image, Wanted } from "../../contract/socket/messages.ts";
import { Revealed } from "../../policy/revealed.ts";
import { type Call, COMMANDS, Run } from "./step.ts";

/** A value printed as text stops here, and the whole of it goes to a file. `--json` is never cut. */
const MAX_VALUE_LENGTH = 20_000;

export async function dispatch(call: Call, command: string, input: unknown, wanted: Wanted): Promise<Answer> {
  const { session } = call;
  const { secrets } = session;
  const images: Image[] = [];
  const revealed = new Revealed();
  const answer = await new Run({ ...call, images, revealed }).answer(command, input);
  session.answerSent();

  const safe = (text: string): string => harmless(revealed.inText(secrets.mask(text)));
  let text = wanted.text ? safe(answer.text) : "";
  if (
    text.length > MAX_VALUE_LENGTH &&
    answer.ok &&
    findCommand(COMMANDS, command).printsValue &&
    (input as { all?: boolean })?.all !== true
  ) {
    const path = await newArtifact(session.home, command, "json");
    await writeOutput(path, text);
    text = `${clip(text, MAX_VALUE_LENGTH)}\n… all ${text.length} characters are in ${path}`;
  }
  const remarks = {
    text,
    notices: answer.notices.map(safe),
    data: wanted.data ? revealed.inData(secrets.maskDeep(answer.data)) : undefined,
  };
  if (answer.ok) return { ...remarks, ok: true, images: wanted.images ? images : [] };
  const error = secrets.maskDeep(answer.error) as ErrorData;
  return { ...remarks, ok: false, error: { ...error, code: answer.error.code, message: harmless(error.message) } };
}
