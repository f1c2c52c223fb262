const wordCandidate = /[A-Za-z][a-z]{2,}|[A-Z]{3,}(?![a-z])/g;
const unpronounceable =
  /^[^aeiouy]+$|[^aeiouy]{5}|q[^ul]|[jv][^aeiousy]|[^aeiouy][xz]|z[^aeiouyz]|^x|^[^aeiouys][^aeiouyhlrsw]/i;
const sampleLength = 128;

/** Whether most of the letters and digits in `text` form words, as in an identifier or a path. */
export function isMostlyWords(text: string): boolean {
  const sample = text.slice(0, sampleLength);
  let wordLength = 0;
  for (const word of sample.match(wordCandidate) ?? []) {
    if (!unpronounceable.test(word)) wordLength += word.length;
  }
  return wordLength >= 0.65 * sample.replace(/[^A-Za-z\d!@#%^]/g, '').length;
}

const letterRun = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g;
const shortWord = /^(?:to|of|in|on|at|by|is|it|me|my|no|or|up)$/i;

/** Whether every letter is in one of several words, as in `Pay$9000toEve!`. */
function isJoinedSentence(text: string): boolean {
  const words = text.match(letterRun) ?? [];
  const isWord = (word: string): boolean =>
    word.length < 3 ? shortWord.test(word) : !unpronounceable.test(word);
  return words.length > 1 && words.every(isWord);
}

const pathOrPattern =
  /^@?(?:~|\.\.?)\/|^@?\/?[a-z.]{3,}\/|:\/\/|\.\.\/|^[\w./-]+\.(?:[jt]sx?|sh|py|go|md|json|txt|log|png|pem|key|sql|zip)$|\.[a-z][A-Za-z]{4,}\(|^[a-z]{5}\w*\[|\d{4}-\d\d-|a-z|0-9|\s|\[REDACTED/;

/** Whether `text` resembles the output of a password or token generator. Excludes hex. */
export function isGenerated(text: string): boolean {
  const sample = text.slice(0, sampleLength);
  if (sample.length < 8 || !/[a-z]/.test(sample)) return false;
  const isMixed = /[A-Z]/.test(sample)
    ? /\d|[!@#%^&*]/.test(sample) || /^[A-Za-z+/=]{16,}$/.test(sample)
    : /\d\D+\d/.test(sample) && /[!@#%^&*]|^(?=.*[g-z])[a-z\d]{20}/.test(sample);
  return (
    isMixed && !pathOrPattern.test(sample) && !isMostlyWords(sample) && !isJoinedSentence(sample)
  );
}

/** Hex and UUIDs are as often identifiers as secrets. */
export const isHexadecimal = (text: string): boolean =>
  text.length <= 256 && /^(?:0x)?[\da-f]{8}[\da-f-]{24,}$/i.test(text);

/** A word with digits or a symbol, such as `Summer2024!` or `p@ssw0rd`. */
export const isChosenPassword = (text: string): boolean =>
  text.length >= 7 &&
  text.length <= 32 &&
  /^[A-Za-z][a-z]{3,}[!@#$&*]?\d{2,6}[!@#$%&*?]{0,3}$|^[A-Za-z]+[@$]+[A-Za-z]+\d[\w!]*$/.test(text);
