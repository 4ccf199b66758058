// Matches typed words with a text, whatever their order, case and accents.

/**
 * Letters that Unicode does not split into a plain letter and an accent.
 * @type {Record<string, string>}
 */
const PLAIN_LETTERS = { ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th" };
/** Numbers, and scripts that have no spaces between words. */
const MATCHES_ANYWHERE = /^\d+$|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;

/** @param {string} text */
function plainWords(text) {
  const unaccented = text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "");
  const plain = unaccented.replace(/\p{L}/gu, (letter) => PLAIN_LETTERS[letter] ?? letter);
  return plain.match(/[\p{L}\p{N}]+/gu) ?? [];
}

/**
 * Whether each typed word starts a word of the text. "Otto" is not found in "lotto".
 * @param {string} typed
 * @param {string} text
 */
function matches(typed, text) {
  const wanted = plainWords(typed);
  if (wanted.length === 0) return true;
  const words = plainWords(text);
  const hasEachWord = wanted.every((piece) => {
    if (MATCHES_ANYWHERE.test(piece)) return words.some((word) => word.includes(piece));
    return words.some((word) => word.startsWith(piece));
  });
  // Canvas writes "Zhang, Wei" as "zhangwei", and people type "O'Brien" as "obrien".
  const spellings = [wanted.join(""), wanted.toReversed().join("")];
  const tails = words.map((_, at) => words.slice(at).join(""));
  return hasEachWord || spellings.some((joined) => tails.some((tail) => tail.startsWith(joined)));
}
