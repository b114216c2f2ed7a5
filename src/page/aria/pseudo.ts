// The text that CSS `content` puts before and after an element.

const TOKENS = /"(?:[^"\\]|\\.)*"|[()/]/gs;
const ESCAPE = /\\(?:([\da-f]{1,6}) ?|(.))/gis;

interface GeneratedText {
  text: string;
  style: CSSStyleDeclaration;
}

export function generatedText(element: Element, pseudo: "::before" | "::after"): GeneratedText | undefined {
  const style = getComputedStyle(element, pseudo);
  const content = style.content;
  if (!/"|attr\(/.test(content) || style.display === "none" || style.visibility !== "visible") return undefined;
  const text = contentText(resolveAttributes(content, element));
  return text ? { text, style } : undefined;
}

/** Chromium resolves `attr()` in computed values; Firefox leaves it in. */
function resolveAttributes(content: string, element: Element): string {
  return content.replace(/"(?:[^"\\]|\\.)*"|attr\(([\w-]+)\)/gs, (token, name: string | undefined) =>
    name ? `"${(element.getAttribute(name) ?? "").replace(/["\\]/g, "\\$&")}"` : token,
  );
}

/** Joins the strings outside functions such as `url()`. Those after a slash are alternative text and win. */
function contentText(content: string): string {
  let text = "";
  let depth = 0;
  for (const [token] of content.matchAll(TOKENS)) {
    if (token === "(") depth++;
    else if (token === ")") depth--;
    else if (depth === 0) text = token === "/" ? "" : text + unquote(token);
  }
  return text;
}

function unquote(literal: string): string {
  return literal
    .slice(1, -1)
    .replace(ESCAPE, (_, hex: string | undefined, character: string) =>
      hex ? String.fromCodePoint(Number.parseInt(hex, 16)) : character,
    );
}
