// What every search box takes for a match.

/** @param {string} text */
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** Gives a test of whether a text has every word that was typed, whatever the case and accents. @param {string} typed */
export function searchFor(typed) {
  const words = folded(typed).split(/\s+/).filter(Boolean);
  return (/** @type {string} */ text) => {
    const plain = words.length ? folded(text) : "";
    return words.every((word) => plain.includes(word));
  };
}
