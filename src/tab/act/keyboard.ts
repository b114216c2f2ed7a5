import { usageError } from "../../base/errors.ts";
import { didYouMean } from "../../base/suggest.ts";
import { count } from "../../base/text.ts";
import type { Key, KeyInput, Modifier } from "../../drivers/driver.ts";
import type { Turn } from "../turn.ts";

/** The key that goes with A for "select all". */
export const COMMAND_KEY: Modifier = process.platform === "darwin" ? "Meta" : "Control";

const MODIFIER_CODES: Record<Modifier, number> = { Shift: 16, Control: 17, Alt: 18, Meta: 91 };
const NAMED_CODES: Record<string, number> = {
  ...MODIFIER_CODES,
  ...Object.fromEntries(Array.from({ length: 24 }, (_, index) => [`F${index + 1}`, 112 + index])),
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Pause: 19,
  CapsLock: 20,
  Escape: 27,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Insert: 45,
  Delete: 46,
  ContextMenu: 93,
};
const ALIASES: Record<string, string> = {
  ...Object.fromEntries(Object.keys(NAMED_CODES).map((name) => [name.toLowerCase(), name])),
  ...Object.fromEntries(["Left", "Up", "Right", "Down"].map((way) => [way.toLowerCase(), `Arrow${way}`])),
  ctrl: "Control",
  cmd: "Meta",
  command: "Meta",
  option: "Alt",
  mod: COMMAND_KEY,
  controlormeta: COMMAND_KEY,
  esc: "Escape",
  return: "Enter",
  del: "Delete",
  space: " ",
  plus: "+",
};

/** A US keyboard: each key's code, number, and characters without and with Shift. */
const PRINTABLE: [code: string, keyCode: number, characters: string][] = [
  ...[..."abcdefghijklmnopqrstuvwxyz"].map((letter, index): [string, number, string] => [
    `Key${letter.toUpperCase()}`,
    65 + index,
    letter + letter.toUpperCase(),
  ]),
  ...[...")!@#$%^&*("].map((symbol, digit): [string, number, string] => [
    `Digit${digit}`,
    48 + digit,
    `${digit}${symbol}`,
  ]),
  ["Space", 32, "  "],
  ["Semicolon", 186, ";:"],
  ["Equal", 187, "=+"],
  ["Comma", 188, ",<"],
  ["Minus", 189, "-_"],
  ["Period", 190, ".>"],
  ["Slash", 191, "/?"],
  ["Backquote", 192, "`~"],
  ["BracketLeft", 219, "[{"],
  ["Backslash", 220, "\\|"],
  ["BracketRight", 221, "]}"],
  ["Quote", 222, "'\""],
];

const isModifier = (name: string): name is Modifier => name in MODIFIER_CODES;

function keyFor(name: string, shifted = false): Key {
  const keyCode = NAMED_CODES[name];
  if (keyCode)
    return {
      key: name,
      code: isModifier(name) ? `${name}Left` : name,
      keyCode,
      text: name === "Enter" ? "\r" : undefined,
    };
  const [code = "", printableCode = 0, characters] = PRINTABLE.find(([, , both]) => both.includes(name)) ?? [];
  const key = (shifted && characters?.[1]) || name;
  return { key, code, keyCode: printableCode, text: key };
}

export function parseModifier(word: string): Modifier {
  const name = ALIASES[word.toLowerCase()] ?? word;
  if (isModifier(name)) return name;
  throw usageError(`${JSON.stringify(word)} is not a modifier.`, { goal: "Use Alt, Control, Meta or Shift" });
}

export function parseChord(chord: string): KeyInput[] {
  const words = chord.split(/\+(?=.)/s);
  const last = words.pop() ?? "";
  const modifiers = words.map(parseModifier);
  const name = ALIASES[last.toLowerCase()] ?? PRINTABLE.find(([code]) => code === last)?.[2][0] ?? last;
  if (!(name in NAMED_CODES) && [...name].length !== 1) {
    const message = `There is no key ${JSON.stringify(last)}.${didYouMean(last, Object.keys(NAMED_CODES))}`;
    throw usageError(message, {
      goal: "Name a key or a chord, such as Enter or Control+a; for text",
      command: "type",
      input: { text: last },
    });
  }
  // Control+A means the key marked A, not a capital letter.
  const isShortcut = modifiers.length > 0 && name.length === 1;
  const key = keyFor(isShortcut ? name.toLowerCase() : name, modifiers.includes("Shift"));
  const held = modifiers.map((one, index) => ({
    key: keyFor(one),
    before: modifiers.slice(0, index),
    after: modifiers.slice(0, index + 1),
  }));
  return [
    ...held.map((one): KeyInput => ({ type: "down", key: one.key, modifiers: one.after })),
    { type: "down", key, modifiers },
    { type: "up", key, modifiers },
    ...held.toReversed().map((one): KeyInput => ({ type: "up", key: one.key, modifiers: one.before })),
  ];
}

export function pressChord(turn: Turn, chord: string): Promise<void> {
  const inputs = parseChord(chord);
  return turn.send(() => turn.page.keys(inputs));
}

/** The key that types a character, going down and coming up. */
export function strokeOf(character: string): [down: KeyInput, up: KeyInput] {
  const key = keyFor({ "\n": "Enter", "\r": "Enter", "\t": "Tab" }[character] ?? character);
  const needsShift = PRINTABLE.some(([, , both]) => both[1] === character && both[0] !== character);
  const modifiers: Modifier[] = needsShift ? ["Shift"] : [];
  return [
    { type: "down", key, modifiers },
    { type: "up", key, modifiers },
  ];
}

export async function typeText(turn: Turn, text: string): Promise<void> {
  const characters = [...text.replaceAll("\r\n", "\n")];
  for (const [index, character] of characters.entries()) {
    const strike = (): Promise<void> => turn.send(() => turn.page.keys(strokeOf(character)));
    const left = characters.length - index - 1;
    await (left > 0
      ? turn.leadUp(`the last ${count(left, "character was", "characters were")} not typed`, strike)
      : strike());
  }
}
