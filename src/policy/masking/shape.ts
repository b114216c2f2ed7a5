// Tells a value that a machine drew at random from one that a person or a counter made.
// Entropy and password estimators cannot: they rate ERR_HTTP2_PROTOCOL_ERROR as highly as a token of its length.

/**
 * - `ordinary`: words, numbers, dates, paths and addresses.
 * - `mixed`: a little random, as a short token is, and also a product's code.
 * - `id`: a UUID, a ULID or an ObjectId, which names a thing more often than it opens one.
 * - `digest`: forty hexadecimal digits, which is a commit as often as a token.
 * - `random`: nothing but a token, or an id that is made like one.
 */
export type Shape = "ordinary" | "mixed" | "id" | "digest" | "random";

/** After a hyphen its header has a limit, or a long run of hyphened words would be searched again from each. */
export const JWT = /\b(?:(?<!-)eyJ[\w-]{8,}|eyJ[\w-]{8,200})\.[\w-]*\.[\w-]*(?:\.[\w-]+\.[\w-]+)?/;
const WHOLE_JWT = new RegExp(`^${JWT.source}$`);

const MIN_LENGTH = 10;
const NEVER_A_TOKEN =
  /[\s"<>{}[\]]|[^ -~]|^0x[\da-fA-F]{40}$|\.\.\.$|^[a-z][a-z+]*:\/\/|^[\w.+-]+@[\w-]+\.[a-z.]+$|^\d{4}-\d\d-\d\d[T\d:.+Z-]*$|\.(p?n?g|jpe?g|gif|webp|svg|pdf|[cm]?js|css|html?|json|xml|txt|md|csv|zip|gz|mp[34]|docx?|xlsx?)$/;
const ID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?<![^\W_])(?:[\da-f]{24}|0[\dA-HJKMNP-TV-Z]{25})(?![^\W_])/gi;
const HEX = /^([\da-f]+|[\dA-F]+)$/;
/** Each letter, then those that follow it in English words. They are half of all pairs, and 98 in 100 of those in text. */
const FOLLOWERS =
  "aabcdefghijklmnoprstuvwxyz babeilorsuy cacehiklorstuy dadeghilmorsuwy eabcdefghiklmnopqrstuvwxy faefilortu " +
  "gaeghilnorsuy haeilmnorstuy iabcdefgklmnopqrstuvxz jaeiou kaehilorsuy labcdefgiklmostuvy mabeimopsuy " +
  "nabcdefghijklmnorstuvyz oabcdefghiklmnoprstuvwxy paehiloprstu qu rabcdefghiklmnoprstuvwy sabcefhiklmopstuwy " +
  "tacehilmorstuwy uabcdefgiklmnoprst vaeio waehinors xceipt yacdeilmnoprst zaeio";
const USUAL_PAIRS = new Set(FOLLOWERS.split(" ").flatMap(([first, ...rest]) => rest.map((next) => first + next)));
/** A number, an abbreviation, or a word with or without its capital. */
const PIECE = /\d+|[A-Z]+(?![a-z]{2})|[A-Z]?[a-z]+/g;

/** A long word, or a shorter one with a digit. */
export const OPAQUE_CANDIDATE = /(?<![\w+/-])(?:[\w+/-]{16,}|(?=[A-Za-z_+/-]*\d)[\w+/-]{10,})/g;
const MAX_OPAQUE_WORDS = 100;
const WORD = /[A-Z][a-z]{2,}|(?<![A-Za-z])[a-z]{4,}/g;

/** A token that a developer made up, such as "dev-token-123456". Only the surest names make it one. */
export const isMadeUp = (value: string): boolean => /^(?=.*[a-z])(?=.*\d{5})[\w-]{16,}$/i.test(value);

export const isWords = (value: string): boolean =>
  !/\d/.test(value) && value.split(/[^A-Za-z]+/).every((part) => breaksIn(part) === 0);

export const isJwt = (value: string): boolean => WHOLE_JWT.test(value);

export function shapeOf(value: string): Shape {
  if (value.length < MIN_LENGTH || NEVER_A_TOKEN.test(value)) return "ordinary";
  if (isJwt(value)) return "random";
  const folder = /^\/?([a-z]{4,}|api)\//.exec(value)?.[1];
  if (folder && unusualPairsIn(folder) === 0) return "ordinary";
  const withoutIds = value.replace(ID, "-");
  const parts = withoutIds.split(/[^A-Za-z\d]+/).filter(Boolean);
  const odd = parts.map((part) => ({ part, breaks: breaksIn(part) })).filter(({ breaks }) => breaks > 0);
  const hex = odd.find(({ part }) => part.length >= 16 && HEX.test(part))?.part;
  if (hex) return hex.length === 40 ? "digest" : "random";

  // Words with a number on them, such as "HTTP2" or "rc1", have one break each and add up to nothing.
  const noisy = odd.filter(({ breaks }) => breaks > 1);
  const length = noisy.reduce((sum, { part }) => sum + part.length, 0);
  const breaks = noisy.reduce((sum, one) => sum + one.breaks, 0);
  const isLong = length >= (parts.length === 1 && !HEX.test(value) ? 12 : 15);
  const inWords = noisy.flatMap(({ part }) => part.match(WORD)?.filter((word) => unusualPairsIn(word) === 0) ?? []);
  if (isLong && breaks >= 6 && breaks >= length * 0.3 && inWords.join("").length < length * 0.55) return "random";
  if (withoutIds !== value) return "id";
  return (breaks >= 4 && breaks >= length * 0.2) || /^\d{16,}$/.test(value) ? "mixed" : "ordinary";
}

/** The first words of a text that could be tokens. */
export function opaqueWordsIn(text: string): string[] {
  const words = text.matchAll(OPAQUE_CANDIDATE).map(([word]) => word);
  return words
    .filter((word) => shapeOf(word) !== "ordinary" || isMadeUp(word))
    .take(MAX_OPAQUE_WORDS)
    .toArray();
}

/** How often a run of letters and digits goes on as no word or number would. */
function breaksIn(part: string): number {
  const pieces = part.match(PIECE) ?? [];
  const isWord = (piece = ""): boolean => /^[A-Z]?[a-z]{2}/.test(piece);
  return pieces.reduce((breaks, piece, index) => {
    const isCamelCase = isWord(piece) && isWord(pieces[index - 1]);
    return breaks + Number(index > 0 && !isCamelCase) + unusualPairsIn(piece);
  }, 0);
}

function unusualPairsIn(piece: string): number {
  const letters = /^\d/.test(piece) ? "" : piece.toLowerCase();
  let unusual = 0;
  for (let at = 1; at < letters.length; at++) if (!USUAL_PAIRS.has(letters.slice(at - 1, at + 1))) unusual++;
  return unusual;
}
