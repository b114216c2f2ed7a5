/** A copy of JSON data with each string changed. `change` also gets the key that the string, or its list, stands under. */
export function mapStrings(
  value: unknown,
  change: (text: string, key: string) => string,
  changeKey = (key: string) => change(key, ""),
): unknown {
  const copy = (item: unknown, key: string): unknown => {
    if (typeof item === "string") return change(item, key);
    if (Array.isArray(item)) return item.map((one) => copy(one, key));
    if (typeof item !== "object" || item === null) return item;
    return Object.fromEntries(Object.entries(item).map(([name, one]) => [changeKey(name), copy(one, name)]));
  };
  return copy(value, "");
}
