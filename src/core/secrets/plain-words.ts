// Most of what people write is plain words, which need no search for secrets.

/** Masking a shorter value, such as "true" or "1", would garble ordinary text and so reveal the value. */
export const SHORTEST_SECRET = 6;

export const isPlainWord = (text: string): boolean => /^["'(]?[A-Za-z][a-z]{0,14}["'),.:;?]{0,2}$/.test(text);

export function hasUnusualWord(text: string): boolean {
  // The beginning of a long word is enough to tell.
  for (const [word] of text.matchAll(/\S{1,32}/g))
    if (word.length >= SHORTEST_SECRET && !isPlainWord(word)) return true;
  return false;
}
