// Whether a password could be ordinary text. Hiding such a one everywhere would corrupt the page, and give it away.
import { createRequire } from "node:module";
import { extname } from "node:path";
import { shapeOf } from "./shape.ts";

const MIN_LENGTH = 6;
/** zxcvbn's line between "very guessable" and "somewhat guessable". */
const MIN_GUESSES = 6;
/** A word that no dictionary has, such as "kubernetes", scores up to about this. */
const MIN_GUESSES_OF_WORD = 10;
const ALWAYS_HARD_LENGTH = 40;
const COUNTING = "01234567890123456789 98765432109876543210";

export function isHardToGuess(password: string): boolean {
  const { length } = password.trim();
  if (length < MIN_LENGTH) return false;
  // A code or a card's number is no more likely to be on the page than any other number of its length.
  if (/^\d+([ -]\d{3,})*$/.test(password)) return !COUNTING.includes(password) && !/^(\d\d?\d?)\1+$/.test(password);
  if (length >= ALWAYS_HARD_LENGTH || shapeOf(password) === "random") return true;
  const isWord = /^\p{Lu}?\p{Ll}+$|^\p{Lu}+$/u.test(password);
  if (isWord && length < MIN_GUESSES_OF_WORD) return false;
  return guessesFor(password) >= (isWord ? MIN_GUESSES_OF_WORD : MIN_GUESSES);
}

/** Most passwords never turn up outside their places, and then the estimator is never loaded. */
function guessesFor(password: string): number {
  const file = `./guesses${extname(import.meta.filename)}`;
  return (createRequire(import.meta.filename)(file) as typeof import("./guesses.ts")).guessesFor(password);
}
