// The ways to name an element.
import { usageError } from "../../base/errors.ts";
import type { Point, Query } from "../../contract/page/api.ts";

export type Target =
  { by: "ref"; ref: string } | { by: "role"; role: string; name: string } | { by: "point"; point: Point } | Query;

const NUMBER = String.raw`-?\d+(?:\.\d+)?`;
const POINT = new RegExp(`^(${NUMBER})\\s*,\\s*(${NUMBER})$`);
const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
/** A line pasted from a snapshot may bring its ref and its states along. */
const LINE = new RegExp(`^([a-z][\\w-]*)\\s+(${QUOTED})(?:\\s+(@e\\d+)\\b.*)?$`, "s");
/** Nobody writes a selector as "Sign in", and "Details" or "Search" would match a tag by accident. */
const PHRASE = /^(?=.*[\p{Ll}\p{Lo}])[\p{Lu}\p{Lo}][^#.:[\]()>+~*=]*[.:]*$/u;

export function parsePoint(text: string): Point | undefined {
  const match = POINT.exec(text.trim());
  return match ? { x: Number(match[1]), y: Number(match[2]) } : undefined;
}

export function parseTarget(given: string): Target {
  const text = given.trim();
  const point = parsePoint(text);
  if (point) return { by: "point", point };
  const ref = /^(?:@|ref=)?(e\d+)$/.exec(text)?.[1];
  if (ref) return { by: "ref", ref: `@${ref}` };

  const [, role, name, lineRef] = LINE.exec(text) ?? [];
  if (lineRef) return { by: "ref", ref: lineRef };
  if (role && name) return { by: "role", role, name: unquote(name) };

  const [, by, value = text] = /^(css|xpath|text|label|testid)=(.*)$/s.exec(text) ?? [];
  if (value.trim() === "" || (!by && text.startsWith("@"))) {
    throw usageError(`${JSON.stringify(given)} is not a target.`, {
      goal: 'Give a ref such as @e5, a line such as button "Save", text=…, label=…, testid=…, css=…, xpath=… or X,Y',
    });
  }
  const isQuoted = (one: string): boolean => new RegExp(`^${QUOTED}$`, "s").test(one);
  if (by === "css" || by === "xpath") return { by, value };
  if (by) return { by: by as Query["by"], value: isQuoted(value) ? unquote(value) : value };
  if (isQuoted(text)) return { by: "text", value: unquote(text) };
  if (PHRASE.test(text)) return { by: "text", value: text };
  return { by: /^\(*\.?\//.test(text) ? "xpath" : "css", value: text };
}

function unquote(quoted: string): string {
  try {
    return JSON.parse(quoted) as string;
  } catch {
    // Not every caller knows to double a backslash.
    return quoted.slice(1, -1).replaceAll('\\"', '"');
  }
}

export function spellTarget(target: Target): string {
  if (target.by === "ref") return target.ref;
  if (target.by === "point") return `${target.point.x},${target.point.y}`;
  return target.by === "role" ? `${target.role} ${JSON.stringify(target.name)}` : `${target.by}=${target.value}`;
}
