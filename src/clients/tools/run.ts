// From a tool call to what the model is shown.
import { asTillerError } from "../../base/errors.ts";
import { spellError } from "../../contract/catalogue/spelling.ts";
import { type Answer, failure, type Image } from "../../contract/socket/messages.ts";
import type { CallOptions, Client } from "../client.ts";
import type { Input, Invocation, Tool } from "./definitions.ts";

export interface Reply {
  invocation?: Invocation;
  answer: Answer;
  /** This holds the notices and the text. */
  body: string;
  /** The error is kept apart, so that cutting a long body never loses it. */
  problem: string;
  images: Image[];
}

export type Content = { type: "text"; text: string } | ({ type: "image" } & Image);

export async function runTool(client: Client, tool: Tool, args: Input, options: CallOptions): Promise<Reply> {
  let invocation: Invocation | undefined;
  let answer: Answer;
  try {
    invocation = tool.invocation(args);
    answer = await client.call(invocation.command, invocation.input, options);
  } catch (error) {
    answer = failure(asTillerError(error).toJSON());
  }
  return {
    invocation,
    answer,
    body: [...answer.notices, answer.text].filter(Boolean).join("\n"),
    problem: answer.ok ? "" : spellError(answer.error, client.spell),
    images: answer.ok ? answer.images : [],
  };
}

export function contentOf({ body, problem, images }: Pick<Reply, "body" | "problem" | "images">): Content[] {
  const text = [body, problem].filter(Boolean).join("\n") || "ok";
  return [{ type: "text", text }, ...images.map((image) => ({ type: "image" as const, ...image }))];
}
