// Adds a server to an MCP client's JSON file as an edit of its text, so that comments, order and layout stay.
import { existsSync, readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { applyEdits, findNodeAtLocation, modify, type ParseError, parse, parseTree } from "jsonc-parser";
import { type TillerError, tillerError } from "../../base/errors.ts";
import { changeFile } from "../../base/locked-file.ts";
import { causeOf, lineAt } from "../../settings/json-file.ts";

const BOM = "\ufeff";

/** Returns whether the file changed. Other keys of an earlier entry, such as `env`, are kept. */
export async function mergeServer(path: string, name: string, server: object): Promise<boolean> {
  const edit = (): string | undefined => withServer(path, name, server);
  // A file that needs no change may be in a folder that cannot be written.
  return edit() !== undefined && changeFile(path, edit);
}

function withServer(path: string, name: string, server: object): string | undefined {
  const refuse = (problem: string): TillerError =>
    tillerError("bad-config", `${path} ${problem}, so it was left as it is.`, {
      goal: "Correct it, or add the entry by hand",
      command: "mcp-config",
    });
  if (/\.(toml|ya?ml)$/i.test(path)) throw refuse("is not a JSON file");
  const bytes = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
  const saved = bytes.toString();
  if (saved.includes("\0") || !bytes.equals(Buffer.from(saved))) throw refuse("is not UTF-8 text");
  const bom = saved.startsWith(BOM) ? BOM : "";
  const before = saved.slice(bom.length);

  const errors: ParseError[] = [];
  const options = { allowTrailingComma: true, allowEmptyContent: true };
  const config = parse(before, errors, options);
  if (errors[0])
    throw refuse(`is not JSON at line ${lineAt(before, errors[0].offset)} (${causeOf(before, errors[0])})`);
  // VS Code has its own name for the list.
  const isVsCode = /[\\/]\.vscode[\\/]mcp\.json$/.test(path) || (config?.servers && !config.mcpServers);
  const location = [isVsCode ? "servers" : "mcpServers", name];
  const tree = parseTree(before, [], options);
  for (const depth of [0, 1, 2]) {
    const node = tree && findNodeAtLocation(tree, location.slice(0, depth));
    if (node && node.type !== "object") throw refuse(`has no object as ${location[depth - 1] ?? "its top level"}`);
    if (node?.children?.filter((property) => property.children?.[0]?.value === location[depth])[1])
      throw refuse(`has ${location[depth]} twice`);
  }

  const eol = before.includes("\r\n") ? "\r\n" : "\n";
  let text = tree ? before : `${before}${before && !before.endsWith("\n") ? eol : ""}{}${eol}`;
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { eol, insertSpaces: !indent.startsWith("\t"), tabSize: indent.length };
  const earlier = config?.[location[0] as string]?.[name];
  for (const [key, value] of Object.entries(server)) {
    if (isDeepStrictEqual(earlier?.[key], value)) continue;
    // A key goes at the top of its object: at the end it would re-indent the line before it, and take its comment.
    const getInsertionIndex = (keys: string[]): number => keys.indexOf("command") + 1;
    text = applyEdits(text, modify(text, [...location, key], value, { formattingOptions, getInsertionIndex }));
  }
  return text === before ? undefined : bom + text;
}
