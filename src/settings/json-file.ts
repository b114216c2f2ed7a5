// Reads a JSON file that a person may have edited.
import { readFileSync } from "node:fs";
import { type ParseError, parse, printParseErrorCode, visit } from "jsonc-parser";
import * as z from "zod";
import { decodeText } from "../base/decode.ts";
import { systemCode, type TillerError, tillerError } from "../base/errors.ts";
import { didYouMean } from "../base/suggest.ts";

type Code = "bad-config" | "file";

const bad = (file: string, code: Code, problem: string): TillerError =>
  tillerError(code, `${file}: ${problem}`, { goal: "Correct that file" });

/** A file that is not there reads as an empty object. */
export function readJsonFile<Schema extends z.ZodObject>(
  file: string,
  schema: Schema,
  code: Code = "bad-config",
): z.output<Schema> {
  const value = parseJsonFile(file, code);
  if (code === "bad-config") refuseRepeatedKeys(file);
  return checkJson(file, value, schema, code);
}

export function parseJsonFile(file: string, code: Code = "bad-config"): unknown {
  const text = readText(file, code);
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return value ?? {};
  if (text.includes("\0")) throw bad(file, code, "It is not UTF-8 text.");
  throw bad(file, code, `Line ${lineAt(text, first.offset)} is not JSON (${causeOf(text, first)}).`);
}

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split(/\r\n|\r|\n/).length;

/** Never quotes the text, which may hold a secret. */
export function causeOf(text: string, { error, offset }: ParseError): string {
  const name = printParseErrorCode(error);
  if (/^Invalid(EscapeCharacter|Unicode)$/.test(name)) return "a backslash has to be written twice";
  if (/['‘’“”„]/.test(text.charAt(offset))) return "text needs straight double quotes";
  if (text.startsWith("```", offset)) return "it has a Markdown fence";
  if (name === "InvalidSymbol") return "it has a word without quotes, or a stray character";
  return name.replace(/\B[A-Z]/g, " $&").toLowerCase();
}

/** Of a key that stands twice only the last would count, and a limit in the first would be lost unseen. */
export function refuseRepeatedKeys(file: string, under?: string): void {
  const text = readText(file);
  const seen = new Set<string>();
  visit(text, {
    onObjectProperty(key, offset, _length, _line, _column, parents) {
      const path = [...parents(), key];
      if (under !== undefined && path[0] !== under) return;
      const name = JSON.stringify(path);
      if (seen.has(name))
        throw bad(
          file,
          "bad-config",
          `Line ${lineAt(text, offset)} sets ${JSON.stringify(path.join("."))} a second time.`,
        );
      seen.add(name);
    },
  });
}

export function checkJson<Schema extends z.ZodObject>(
  file: string,
  value: unknown,
  schema: Schema,
  code: Code = "bad-config",
): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw bad(file, code, describeIssues(result.error, schema));
}

export function describeIssues({ issues }: z.ZodError, schema: z.ZodObject): string {
  return issues
    .slice(0, 5)
    .map((issue) => describeIssue(issue, keysAt(schema, issue.path)))
    .join(" ");
}

export function readText(file: string, code: Code = "bad-config"): string {
  try {
    return decodeText(readFileSync(file), file, code);
  } catch (error) {
    if (systemCode(error) === "ENOENT") return "";
    throw error;
  }
}

function describeIssue(issue: z.core.$ZodIssue, known: string[]): string {
  if (issue.code !== "unrecognized_keys") return `${issue.path.join(".") || "The whole file"}: ${issue.message}.`;
  const full = (key: string): string => JSON.stringify([...issue.path, key].join("."));
  return issue.keys.map((key) => `There is no setting ${full(key)}.${didYouMean(key, known)}`).join(" ");
}

function keysAt(schema: unknown, path: PropertyKey[]): string[] {
  const [first, ...rest] = path;
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) return keysAt(schema.unwrap(), path);
  if (schema instanceof z.ZodRecord) return keysAt(schema.valueType, rest);
  if (!(schema instanceof z.ZodObject)) return [];
  return first === undefined ? Object.keys(schema.shape) : keysAt(schema.shape[String(first)], rest);
}
