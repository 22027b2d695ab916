// What every search box takes for a match.

/** Letters that Unicode does not split into a plain one and an accent. @type {Record<string, string>} */
const PLAIN = {
  ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ŧ: "t", ŋ: "n", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th", ς: "σ", "’": "'", "‘": "'",
};

/** @param {string} text */
const folded = (text) =>
  text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").replace(/[^ -~]/g, (letter) => PLAIN[letter] ?? letter);

/** Gives a test of whether a text has every word that was typed, whatever the case and accents. @param {string} typed */
export function searchFor(typed) {
  const words = folded(typed).split(/\s+/).filter(Boolean);
  return (/** @type {string} */ text) => {
    const plain = words.length ? folded(text) : "";
    return words.every((word) => plain.includes(word));
  };
}
