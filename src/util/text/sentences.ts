/** Prose in lower case, without the code and the block quotes in it, which are not its writer's own words. */
export function withoutQuotations(text: string): string {
  return text
    .replace(/```[\s\S]*?```|^ *>.*$/gm, "")
    .replace(/`[^`\n]*`/g, "x")
    .replace(/[*_#]+/g, "")
    .replaceAll("’", "'")
    .replace(/[^\S\n]+/g, " ")
    .toLowerCase()
    .trim();
}

export function sentencesOf(prose: string): string[] {
  return prose
    .split(/(?<=[.!?])\s+|\n+/)
    .flatMap((sentence) => sentence.replace(/^([-•]|\d+[.)])? */, "").trim() || []);
}

export const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));
