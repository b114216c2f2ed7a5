// A tool's row in Pi's terminal: one line for the call, and a few for the answer until it is expanded.
import { count, harmless } from "../../base/text.ts";
import type { Input } from "../tools/definitions.ts";
import { type PiTool, textIn } from "./host.ts";

const COLLAPSED_LINES = 4;
/** `text` is left out, because what is typed may be a password. */
const SHOWN_KEYS = [
  "do",
  "name",
  "kind",
  "url",
  "urls",
  "target",
  "key",
  "direction",
  "find",
  "query",
  "expression",
  "question",
];

function summary(args: Input | null): string {
  if (Array.isArray(args?.steps)) return args.steps.map(summary).join(", ");
  return SHOWN_KEYS.flatMap((key) => args?.[key] ?? []).join(" ");
}

/** Pi stops on a line that is too wide, so whatever may take two columns counts as two. */
function rowsOf(line: string, width: number): string[] {
  const rows = [""];
  let used = 0;
  for (const character of line) {
    const columns = character < "\u1100" ? 1 : 2;
    if (used + columns > width) {
      rows.push("");
      used = 0;
    }
    rows[rows.length - 1] += character;
    used += columns;
  }
  return rows;
}

function cut(line: string, width: number): string {
  const [first = "", more] = rowsOf(line, width - 1);
  return more === undefined ? first : `${first}…`;
}

const component = (render: (width: number) => string[]) => ({ render, invalidate() {} });

export function renderers(name: string): Pick<PiTool, "renderCall" | "renderResult"> {
  return {
    renderCall: (args, theme) =>
      component((width) => {
        const line = cut(`${name} ${harmless(summary(args as Input)).replace(/\s+/g, " ")}`, width);
        return [theme.fg("toolTitle", line.slice(0, name.length)) + theme.fg("accent", line.slice(name.length))];
      }),
    renderResult({ content }, { expanded }, theme, { isError }) {
      const lines = harmless(textIn(content)).replaceAll("\t", "  ").split("\n");
      // An error comes at the end of its answer.
      const shown = expanded ? lines : isError ? lines.slice(-COLLAPSED_LINES) : lines.slice(0, COLLAPSED_LINES);
      const hidden = lines.length - shown.length;
      return component((width) => [
        ...shown
          .flatMap((line) => (expanded || isError ? rowsOf(line, width) : cut(line, width)))
          .map((row) => theme.fg(isError ? "error" : "toolOutput", row)),
        ...(hidden > 0 ? [theme.fg("muted", cut(`… ${count(hidden, "more line")}`, width))] : []),
      ]);
    },
  };
}
