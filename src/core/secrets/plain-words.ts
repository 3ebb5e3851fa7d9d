// Most of what people write is plain words, which need no search for secrets.

/** Masking a shorter value, such as "true" or "1", would garble ordinary text and so reveal the value. */
export const SHORTEST_SECRET = 6;

export const isPlainWord = (text: string): boolean => /^["'(]?[A-Za-z][a-z]{0,14}["'),.:;?]{0,2}$/.test(text);

export function hasUnusualWord(text: string): boolean {
  for (const [word] of text.matchAll(/\S+/g)) if (word.length >= SHORTEST_SECRET && !isPlainWord(word)) return true;
  return false;
}
