/** Lower-cases prose and drops its code and block quotes, since those are not the writer's own words. */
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
    .split(/(?<=[.!?؟])\s+|(?<=[。！？])|\n+/)
    .flatMap((sentence) => sentence.replace(/^([-•]|\d+[.)])? */, "").trim() || []);
}

export const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));
