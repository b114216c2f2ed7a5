// What every driver does with a caller's script, and with the value that it gives.

export const MAX_DEPTH = 20;

/** WebDriver BiDi's form of a value, which CDP calls deep serialization. */
export interface DeepValue {
  type: string;
  value?: unknown;
  /** Each protocol's name for the mark on an object that occurs more than once. */
  internalId?: string;
  weakLocalObjectReference?: number;
}

/** Braces around the whole script mean an object, as in a console. */
export const asExpression = (source: string): string =>
  /^\s*\{[\s\S]*\}\s*$/.test(source) && !source.includes(";") ? `(${source})` : source;

/** Other tools take a function to call, and agents send one out of habit. */
export const isFunctionSource = (source: string): boolean => /^\s*(async\b|function\b|\(.*?\)\s*=>)/s.test(source);

/** Neither protocol looks into a proxy, and the state of Vue, MobX and their kind is nothing else. */
export const holdsProxy = (deep: DeepValue): boolean => JSON.stringify(deep).includes('"type":"proxy"');

/** It is sent as source, so it uses nothing from outside itself. */
function copyThroughProxies(root: unknown, maxDepth: number): unknown {
  const copies = new Map<unknown, unknown>();
  const copy = (value: unknown, depth: number): unknown => {
    if (typeof value !== "object" || value === null || depth > maxDepth) return value;
    if (copies.has(value)) return copies.get(value);
    try {
      const isList = Array.isArray(value) || value instanceof Set;
      const isMap = value instanceof Map;
      if (!isList && !isMap && Object.prototype.toString.call(value) !== "[object Object]") return value;
      const plain: Record<string, unknown> = isList ? [] : Object.create(null);
      copies.set(value, plain);
      for (const [key, item] of isMap ? value : Object.entries(isList ? [...value] : value))
        plain[key] = copy(item, depth + 1);
      return plain;
    } catch {
      // A revoked proxy throws at any use, and so may a getter.
      return value;
    }
  };
  return copy(root, 0);
}

export const THROUGH_PROXIES = `(value) => (${copyThroughProxies})(value, ${MAX_DEPTH})`;

/** Unlike the page's own `JSON.stringify`, this cannot be replaced by the page, and knows maps, sets and nodes. */
export function asJson(root: DeepValue): unknown {
  const finished = new Map<number | string, unknown>();
  const convert = (deep: DeepValue): unknown => {
    const reference = deep.weakLocalObjectReference ?? deep.internalId;
    if (reference !== undefined && deep.value === undefined) return finished.get(reference) ?? "[circular]";
    const json = convertOwn(deep);
    if (reference !== undefined) finished.set(reference, json);
    return json;
  };
  const convertOwn = ({ type, value }: DeepValue): unknown => {
    if (type === "undefined" || type === "null") return null;
    if (value === undefined) return `[${type}]`;
    const { localName, nodeValue, pattern, flags = "" } = value as Record<string, string | undefined>;
    if (type === "node") return localName ? `<${localName}>` : (nodeValue ?? "[node]");
    if (type === "regexp") return `/${pattern}/${flags}`;
    if (type === "object" || type === "map") {
      const entries = value as [string | DeepValue, DeepValue][];
      return Object.fromEntries(
        entries.map(([key, item]) => [typeof key === "string" ? key : convert(key), convert(item)]),
      );
    }
    if (Array.isArray(value)) return value.map(convert);
    return typeof value === "object" ? `[${type}]` : value;
  };
  return convert(root);
}
