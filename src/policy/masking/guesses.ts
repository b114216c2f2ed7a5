// zxcvbn's estimate of a password. This is a bundle of its own, since its dictionaries are large and slow to unpack.
import { ZxcvbnFactory } from "@zxcvbn-ts/core";
import { adjacencyGraphs, dictionary } from "@zxcvbn-ts/language-common";
// @ts-expect-error The list has no types, and the package's index would add megabytes of surnames.
import words from "@zxcvbn-ts/language-en/dist/wikipedia.json.mjs";

const estimator = new ZxcvbnFactory({ dictionary: { ...dictionary, words }, graphs: adjacencyGraphs });

/** The power of ten of the guesses that it would take. */
export const guessesFor = (password: string): number => estimator.check(password).guessesLog10;
